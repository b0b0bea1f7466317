package dev.lakeferry.engine;

import static java.util.stream.Collectors.toSet;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.schema.Column;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What earlier attempts have found out about the source and the destination.
 *
 * @param widerTypes the types that stored columns need for the new values, by column name
 * @param rejectedTypes why the destination cannot convert a column to a type
 * @param scans the additional scans of the source that are necessary
 * @param decimalCommaColumns the columns for which some pending file has a decimal comma
 */
public record RetryHints(
        Map<String, DataType> widerTypes,
        Map<ColumnType, String> rejectedTypes,
        Set<Scan> scans,
        Set<String> decimalCommaColumns) {
    public static final RetryHints NONE = new RetryHints(Map.of(), Map.of(), Set.of(), Set.of());

    public enum Scan {
        /** The schema is inferred from all pending items, rather than from a sample. */
        FULL_INFERENCE,
        /** Each item is read as one split. */
        SEQUENTIAL,
        /** Each JSON file is read for its keys before it is loaded. */
        KEYS,
        /** A number such as {@code 1.234} is checked against the decimal mark of its file. */
        DECIMAL_MARK
    }

    public record ColumnType(String column, DataType type) {}

    public static RetryHints ofWiderTypes(Map<String, DataType> types) {
        return new RetryHints(types, Map.of(), Set.of(), Set.of());
    }

    public static RetryHints ofRejectedType(Column column, String reason) {
        return new RetryHints(
                Map.of(), Map.of(new ColumnType(column.name(), column.type()), reason), Set.of(), Set.of());
    }

    public static RetryHints ofScan(Scan scan) {
        return new RetryHints(Map.of(), Map.of(), Set.of(scan), Set.of());
    }

    public static RetryHints ofDecimalCommaColumns(Set<String> columns) {
        return new RetryHints(Map.of(), Map.of(), Set.of(), columns);
    }

    public boolean needsScan(Scan scan) {
        return scans.contains(scan);
    }

    RetryHints withoutWiderTypes() {
        return new RetryHints(Map.of(), rejectedTypes, scans, decimalCommaColumns);
    }

    /** Adds {@code later}, whose types take precedence. */
    RetryHints merge(RetryHints later) {
        Map<String, DataType> types = new HashMap<>(widerTypes);
        types.putAll(later.widerTypes);
        later.rejectedTypes.keySet().forEach(rejected -> types.remove(rejected.column));
        Map<ColumnType, String> allRejectedTypes = new HashMap<>(rejectedTypes);
        allRejectedTypes.putAll(later.rejectedTypes);
        return new RetryHints(
                types,
                allRejectedTypes,
                union(scans, later.scans),
                union(decimalCommaColumns, later.decimalCommaColumns));
    }

    private static <T> Set<T> union(Set<T> first, Set<T> second) {
        return Stream.concat(first.stream(), second.stream()).collect(toSet());
    }
}
