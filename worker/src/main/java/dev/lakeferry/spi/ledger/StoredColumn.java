package dev.lakeferry.spi.ledger;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Constraint;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a destination records about one column, beyond the table's own definition.
 *
 * @param type the Lakeferry type; null in the SQL state of format version 1, which has only names
 * @param id identifies the column through a rename; null if the destination has no such identifier
 * @param nativeType the database's name for the type, which also shows a changed length or precision
 * @param inferred whether Lakeferry inferred the type
 * @param declared whether Lakeferry created the column with a type that a Stream declared
 * @param empty whether the column is a string only because it had no values
 * @param hints the {@link dev.lakeferry.data.parse.FormatHints} of the committed values, by the key of their stream
 */
public record StoredColumn(
        @JsonProperty("name") String name,
        @JsonProperty("type") @Nullable String type,
        @JsonProperty("id") @Nullable String id,
        @JsonProperty("nativeType") @Nullable String nativeType,
        @JsonProperty("inferred") boolean inferred,

        @JsonProperty("declared") @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        boolean declared,

        @JsonProperty("empty") @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        boolean empty,

        @JsonProperty("hints") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        Map<String, List<String>> hints) {
    public StoredColumn {
        hints = requireNonNullElse(hints, Map.of());
    }

    /** Describes a column as the table has it, with nothing recorded about it. */
    public static StoredColumn of(Column column, @Nullable String id, @Nullable String nativeType) {
        return new StoredColumn(column.name(), column.type().toString(), id, nativeType, false, false, false, Map.of());
    }

    /** Returns whether Lakeferry set the type, so that a full refresh may derive it again. */
    public boolean hasDerivedType() {
        return inferred || declared;
    }

    boolean hasTypeOf(StoredColumn actual) {
        return (type == null || type.equals(actual.type))
                && (nativeType == null || nativeType.equals(actual.nativeType));
    }

    /** Returns this column with what {@code recorded} says about it. A type that was changed by hand is no longer derived. */
    StoredColumn inherit(StoredColumn recorded) {
        return recorded.hasTypeOf(this)
                ? copy(recorded.inferred, recorded.declared, recorded.empty, recorded.hints)
                : copy(false, false, false, recorded.hints);
    }

    /** Returns this column after a commit has created it, or changed its type, as {@code definition}. */
    StoredColumn define(Column definition) {
        boolean isDeclared = definition.typeSource() == Column.TypeSource.DECLARED;
        return copy(!isDeclared, isDeclared, definition.constraints().contains(new Constraint.AllBlank()), hints);
    }

    StoredColumn addHints(String streamKey, Set<String> observed) {
        Set<String> union = new TreeSet<>(observed);
        union.addAll(hints.getOrDefault(streamKey, List.of()));
        Map<String, List<String>> merged = new TreeMap<>(hints);
        merged.put(streamKey, List.copyOf(union));
        return copy(inferred, declared, empty, merged);
    }

    StoredColumn withoutId() {
        return new StoredColumn(name, type, null, nativeType, inferred, declared, empty, hints);
    }

    private StoredColumn copy(
            boolean isInferred, boolean isDeclared, boolean isEmpty, Map<String, List<String>> newHints) {
        return new StoredColumn(name, type, id, nativeType, isInferred, isDeclared, isEmpty, newHints);
    }
}
