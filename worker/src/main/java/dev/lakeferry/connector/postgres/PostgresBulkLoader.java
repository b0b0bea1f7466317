package dev.lakeferry.connector.postgres;

import static dev.lakeferry.connector.jdbc.dialect.SqlSyntax.STANDARD;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lakeferry.connector.jdbc.BulkLoader;
import dev.lakeferry.connector.jdbc.dialect.TableName;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.spi.destination.BatchEncoder;
import dev.lakeferry.spi.destination.BatchWriter;
import dev.lakeferry.spi.destination.PerBatchEncoder;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyManager;

/** Streams rows through binary COPY. One COPY continues across files while they have the same columns. */
final class PostgresBulkLoader implements BulkLoader {
    /** The signature, then no flags and no header extension. */
    private static final byte[] HEADER = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(ISO_8859_1);

    private static final byte[] TRAILER = {-1, -1};

    private final CopyManager copyManager;
    private final TableName table;
    private final Map<String, String> storedTypes;
    private @Nullable CopyIn copy;
    private String activeStatement = "";
    private long sentRowCount;
    private long storedRowCount;

    PostgresBulkLoader(CopyManager copyManager, TableName table, Map<String, String> storedTypes) {
        this.copyManager = copyManager;
        this.table = table;
        this.storedTypes = storedTypes;
    }

    @Override
    public BatchEncoder createEncoder(Schema schema, WriteRunner runner) {
        return new PerBatchEncoder(_ -> createWriter(schema, runner));
    }

    private BatchWriter createWriter(Schema schema, WriteRunner runner) {
        String copyStatement = "COPY %s (%s) FROM STDIN (FORMAT binary)"
                .formatted(STANDARD.quoteTable(table), STANDARD.quoteIdentifiers(schema.getColumnNames()));
        CopyRowEncoder encoder = new CopyRowEncoder(schema, storedTypes);
        return new BatchWriter() {
            private int rowCount;

            @Override
            public void prepare(Batch batch) {
                encoder.encode(batch);
                rowCount = batch.getRowCount();
            }

            @Override
            public boolean retainsBatch() {
                return false;
            }

            @Override
            public long getRetainedBytes() {
                return encoder.getRetainedBytes();
            }

            @Override
            public void write() {
                runner.runWrite(rowCount, _ -> {
                    ensureCopyStarted(copyStatement).writeToCopy(encoder.getBytes(), 0, encoder.getLength());
                    sentRowCount += rowCount;
                });
            }
        };
    }

    private CopyIn ensureCopyStarted(String copyStatement) throws SQLException {
        if (copy == null || !activeStatement.equals(copyStatement)) {
            flush();
            activeStatement = copyStatement;
            copy = copyManager.copyIn(copyStatement);
            copy.writeToCopy(HEADER, 0, HEADER.length);
        }
        return copy;
    }

    @Override
    public void flush() throws SQLException {
        if (copy != null) {
            copy.writeToCopy(TRAILER, 0, TRAILER.length);
            storedRowCount += copy.endCopy();
            copy = null;
        }
    }

    @Override
    public long getDiscardedRowCount() {
        return sentRowCount - storedRowCount;
    }

    @Override
    public void abort() throws SQLException {
        if (copy != null && copy.isActive()) {
            copy.cancelCopy();
        }
    }
}
