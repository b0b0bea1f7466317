package dev.lakeferry.format.parquet.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.connector.DuckDbFixture;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.format.FileEncoder;
import dev.lakeferry.io.RowRange;
import dev.lakeferry.io.compression.CompressionType;
import dev.lakeferry.io.context.WorkerContext;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ValueRunsTest {
    private static final Schema SCHEMA = new Schema(List.of(Column.ofText("value")));
    private static final List<String> VALUES = List.of("", "a", "b", "a/long/path.csv", "z".repeat(2000));

    @TempDir
    Path tempDirectory;

    /** The filters make DuckDB use the statistics and the dictionary of each row group. */
    @Test
    void duckDbReadsConstantBatchesAmongOthers() throws IOException, SQLException {
        Path file = tempDirectory.resolve("runs.parquet");
        List<String> expected = writeRandomBatches(new Random(1), file);

        assertThat(queryValues("FROM '%s'".formatted(file))).isEqualTo(expected);
        for (String value : VALUES) {
            assertThat(queryValues("FROM '%s' WHERE value = '%s'".formatted(file, value)))
                    .hasSize(Collections.frequency(expected, value));
        }
    }

    private static List<String> writeRandomBatches(Random random, Path file) throws IOException {
        List<String> values = new ArrayList<>();
        ParquetEncoder encoder = ParquetEncoder.create(
                SCHEMA, CompressionType.SNAPPY, false, WorkerContext.create().memory());
        FileEncoder.ChunkBuilder<EncodedRowGroup> builder = encoder.createChunkBuilder(Long.MAX_VALUE);
        try (OutputStream out = Files.newOutputStream(file);
                ParquetFileWriter writer = encoder.open(out)) {
            FileEncoder.ChunkSink<EncodedRowGroup> sink = (rowGroup, _) -> writer.write(rowGroup);
            for (int i = 0; i < 1000; i++) {
                Batch batch = createRandomBatch(random);
                BytesVector vector = (BytesVector) batch.getVector(0);
                for (int row = 0; row < batch.getRowCount(); row++) {
                    values.add(vector.isNull(row) ? null : vector.getString(row));
                }
                builder.append(RowRange.of(batch), sink);
                if (random.nextInt(4) == 0) {
                    builder.flush(sink);
                }
            }
            builder.flush(sink);
            writer.finish();
        }
        return values;
    }

    /** Most batches are constant. The others are all NULL, or have one other value or NULL. */
    private static Batch createRandomBatch(Random random) {
        Batch batch = new Batch(SCHEMA, random.nextInt(1, 60));
        batch.setRowCount(batch.getCapacity());
        BytesVector vector = (BytesVector) batch.getVector(0);
        String value = random.nextInt(10) == 0 ? null : VALUES.get(random.nextInt(VALUES.size()));
        vector.fillInBulk(value, batch.getRowCount());
        int row = random.nextInt(batch.getRowCount());
        switch (random.nextInt(12)) {
            case 0 -> vector.setNull(row);
            case 1 -> vector.setRange(row, 0, 0);
            default -> {}
        }
        return batch;
    }

    private static List<String> queryValues(String query) throws SQLException {
        try (Connection duckDb = DuckDbFixture.openDatabase("");
                Statement statement = duckDb.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        }
    }
}
