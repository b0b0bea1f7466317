package dev.lakeferry.engine.schema;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.spi.destination.KeyEquality;
import java.util.List;
import java.util.Map;

/**
 * The merge key of a load, which is empty unless rows are merged.
 *
 * @param names the key columns, each by its table name or else its source name
 * @param sourceNames the exact source names, if the key is the primary key of the source table
 * @param equalities by source name, the comparison rules of columns whose equal values can have different text
 */
public record MergeKey(List<String> names, List<String> sourceNames, Map<String, KeyEquality> equalities) {
    public static final MergeKey NONE = of(List.of());

    public static MergeKey of(List<String> names) {
        return new MergeKey(names, List.of());
    }

    public MergeKey(List<String> names, List<String> sourceNames) {
        this(names, sourceNames, Map.of());
    }

    public MergeKey withEqualities(Map<String, KeyEquality> sourceEqualities) {
        return new MergeKey(names, sourceNames, sourceEqualities);
    }

    public static Failure createOmittedKeyFailure(String column) {
        return new Failure.Misconfigured(
                ErrorCode.KEY_COLUMN_NOT_FOUND,
                "the key column '%s' is not loaded, or another column has its name. Declare it in spec.columns, with from: %1$s"
                        .formatted(column));
    }
}
