package dev.lakeferry.engine.schema;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.parse.TypeInference;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The column declarations and column policies of a Stream. */
public final class ColumnRules {
    /** A declared column. If {@code type} is null, it is inferred. */
    public record DeclaredColumn(
            String name, String sourceName, @Nullable DataType type) {}

    /** How columns that are not declared are handled. */
    public enum UndeclaredColumnPolicy {
        LOAD,
        /** Loads the columns of the first file and omits all others. */
        LOAD_FIRST,
        IGNORE,
        COLLECT
    }

    /** Whether a column is created for a JSON key whose values are all null, empty arrays or empty objects. */
    public enum AllNullColumnPolicy {
        KEEP,
        DROP
    }

    private final List<DeclaredColumn> declaredColumns;
    private final UndeclaredColumnPolicy undeclaredPolicy;
    private final TypeInference.Preference preference;
    private final AllNullColumnPolicy allNullPolicy;
    private final ZoneId zone;
    private final boolean truncatesTimestamps;
    private final Map<String, DeclaredColumn> byExactSourceName = new HashMap<>();
    private final Map<String, DeclaredColumn> bySourceName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    public ColumnRules(
            List<DeclaredColumn> declaredColumns,
            UndeclaredColumnPolicy undeclaredPolicy,
            TypeInference.Preference preference,
            AllNullColumnPolicy allNullPolicy,
            ZoneId zone,
            boolean truncatesTimestamps) {
        this.truncatesTimestamps = truncatesTimestamps;
        this.zone = zone;
        this.declaredColumns = declaredColumns;
        this.undeclaredPolicy = undeclaredPolicy;
        this.preference = preference;
        this.allNullPolicy = allNullPolicy;
        declaredColumns.forEach(column -> {
            byExactSourceName.put(column.sourceName, column);
            bySourceName.putIfAbsent(column.sourceName, column);
        });
    }

    public List<DeclaredColumn> getDeclaredColumns() {
        return declaredColumns;
    }

    public UndeclaredColumnPolicy getUndeclaredPolicy() {
        return undeclaredPolicy;
    }

    TypeInference.Preference getTypePreference() {
        return preference;
    }

    /** Returns whether timestamps without an offset are in UTC. */
    boolean isUtc() {
        return zone.normalized().equals(ZoneOffset.UTC);
    }

    boolean truncatesTimestamps() {
        return truncatesTimestamps;
    }

    boolean isDeclared(String sourceName) {
        return bySourceName.containsKey(sourceName);
    }

    boolean isDeclaredExactly(String sourceName) {
        return byExactSourceName.containsKey(sourceName);
    }

    /** Returns the table column name for {@code sourceName}, which is matched case-sensitively. */
    public String getTargetName(String sourceName) {
        return isDeclaredExactly(sourceName) ? resolveDeclaration(sourceName).name() : sourceName;
    }

    /** Returns whether the source column is loaded as a table column. */
    public boolean isLoaded(String sourceName) {
        return undeclaredPolicy == UndeclaredColumnPolicy.LOAD
                || undeclaredPolicy == UndeclaredColumnPolicy.LOAD_FIRST
                || isDeclared(sourceName);
    }

    boolean isDroppedIfEmpty(String sourceName) {
        return allNullPolicy == AllNullColumnPolicy.DROP && !isDeclared(sourceName);
    }

    Predicate<String> getColumnFilter() {
        return undeclaredPolicy == UndeclaredColumnPolicy.IGNORE ? this::isDeclared : _ -> true;
    }

    /** Returns the declaration for {@code sourceName}, or one with the same name and no type if it is undeclared. */
    DeclaredColumn resolveDeclaration(String sourceName) {
        return byExactSourceName.getOrDefault(
                sourceName, bySourceName.getOrDefault(sourceName, new DeclaredColumn(sourceName, sourceName, null)));
    }

    /** Returns whether the declarations alone determine the schema of a new table. */
    public boolean areAllDeclared() {
        return (undeclaredPolicy == UndeclaredColumnPolicy.IGNORE || undeclaredPolicy == UndeclaredColumnPolicy.COLLECT)
                && declaredColumns.stream().allMatch(column -> column.type() != null);
    }
}
