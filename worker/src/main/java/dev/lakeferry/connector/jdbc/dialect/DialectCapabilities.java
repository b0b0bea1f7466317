package dev.lakeferry.connector.jdbc.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.common.Digests;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.List;
import java.util.Locale;
import java.util.stream.Gatherers;

/**
 * The features and limits of a destination database.
 *
 * @param hasTransactionalDdl whether a rollback undoes CREATE TABLE and ALTER TABLE. A destination requires this,
 *     because it commits new columns together with their rows.
 * @param canAlterAfterDelete whether a transaction can alter a table after it has deleted rows of that table
 * @param maxParameterCount the maximum number of parameters in one statement, or {@link #UNLIMITED}
 * @param maxIdentifierBytes the maximum UTF-8 length of a schema, table or column name, or {@link #UNLIMITED}
 */
public record DialectCapabilities(
        boolean hasTransactionalDdl, boolean canAlterAfterDelete, int maxParameterCount, int maxIdentifierBytes) {
    public static final int UNLIMITED = Integer.MAX_VALUE;

    private static final int MAX_ROWS_PER_STATEMENT = 1000;
    private static final int DIGEST_LENGTH = 8;

    /** Splits {@code rows} into chunks that each fit in one statement with {@code parametersPerRow} parameters per row. */
    public <T> List<List<T>> splitIntoChunks(List<T> rows, int parametersPerRow) {
        int chunkSize = Math.min(MAX_ROWS_PER_STATEMENT, maxParameterCount / parametersPerRow);
        return rows.stream().gather(Gatherers.windowFixed(chunkSize)).toList();
    }

    /**
     * Returns the name under which a schema, table or column is stored. A name that exceeds {@code maxIdentifierBytes} is
     * truncated and ends in a digest, so that distinct names stay distinct.
     */
    public String toStorageName(String name) {
        if (name.getBytes(UTF_8).length <= maxIdentifierBytes) {
            return name;
        }
        CharBuffer characters = CharBuffer.wrap(name);
        UTF_8.newEncoder().encode(characters, ByteBuffer.allocate(maxIdentifierBytes - DIGEST_LENGTH - 1), true);
        return name.substring(0, characters.position()) + "_"
                + Digests.computeHexDigest(name.toLowerCase(Locale.ROOT), DIGEST_LENGTH);
    }
}
