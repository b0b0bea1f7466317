package dev.lakeferry.connector.jdbc.source;

import dev.lakeferry.api.stream.CursorSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a Stream that reads from a database.
 *
 * @param cursor null to read all rows in every run
 * @param primaryKey empty to use the table's primary key
 */
public record SqlSourceConfig(
        RelationConfig relation,
        @Nullable CursorConfig cursor,
        List<String> primaryKey,
        DuplicateHandling duplicateHandling) {
    public sealed interface RelationConfig {}

    public record Table(@Nullable String schema, String name) implements RelationConfig {}

    public record Query(String sql) implements RelationConfig {}

    /** The cursor settings. {@code lookback} is an integer, or a duration such as {@code 1h}. */
    public record CursorConfig(
            String column, @Nullable String start, @Nullable String lookback, CursorSpec.@Nullable Nulls nulls) {}

    /** The effect on the destination of reading a row twice. */
    public enum DuplicateHandling {
        DUPLICATE,
        MERGE
    }
}
