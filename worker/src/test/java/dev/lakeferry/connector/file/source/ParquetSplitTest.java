package dev.lakeferry.connector.file.source;

import static dev.lakeferry.io.context.TestWorkerContext.WORKER_CONTEXT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.stream.FileFilter;
import dev.lakeferry.api.stream.FilesSpec;
import dev.lakeferry.common.Json;
import dev.lakeferry.common.path.FileSelection;
import dev.lakeferry.connector.DuckDbFixture;
import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.json.JsonWriter;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.io.storage.local.LocalStore;
import dev.lakeferry.spi.ledger.Checkpoint;
import dev.lakeferry.spi.source.SourceItem;
import dev.lakeferry.spi.source.Split;
import dev.lakeferry.spi.source.SplitResult;
import dev.lakeferry.spi.source.SplitSequence;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The splits of a Parquet file have the rows, the record numbers and the checkpoint of one sequential read. */
class ParquetSplitTest {
    private record Content(List<String> rows, Checkpoint checkpoint) {}

    @TempDir
    Path tempDirectory;

    @ParameterizedTest
    @CsvSource({
        "1, id, crc32c+crc32:",
        "16, id, grains-crc32c+crc32:",
        "16, id list, grains-crc32c+crc32:",
        "16, list, grains-crc32c+crc32:",
        "16, id padding list, crc32c+crc32:"
    })
    void matchesOneSequentialRead(int paddingFactor, String columns, String checksumPrefix) throws Exception {
        writeFile(paddingFactor);
        FileSource source = new FileSource(
                new LocalStore(tempDirectory, "", tempDirectory, WORKER_CONTEXT.executor()),
                FileSelection.parseLocalPath("**"),
                FileFilter.NONE,
                new FileReaderFactory(Json.read("{\"path\": \"**\"}", FilesSpec.class), WORKER_CONTEXT),
                WORKER_CONTEXT);
        SourceItem file = source.getDataset().streamFiles().findFirst().orElseThrow();
        ReadOptions options = ReadOptions.of(Set.of(columns.split(" "))::contains);
        Content expected = readSplits(source, List.of(new Split.WholeItem(file)), options);
        assertThat(expected.rows).hasSize(11_000).allMatch(row -> row.endsWith(" 7"));
        assertThat(expected.checkpoint.checksum()).startsWith(checksumPrefix);

        for (long targetBytes : List.of(1L, 40_000L)) {
            List<Split> splits = source.planSplits(file, options, targetBytes);
            assertThat(splits).hasSizeGreaterThan(1);
            assertThat(readSplits(source, splits, options)).isEqualTo(expected);
        }
    }

    private void writeFile(int paddingFactor) throws Exception {
        Path file = Files.createDirectory(tempDirectory.resolve("day=7")).resolve("a.parquet");
        try (Connection duckDb = DuckDbFixture.openDatabase("");
                Statement statement = duckDb.createStatement()) {
            statement.execute("""
                    COPY (SELECT i AS id, repeat(md5(i::text), %d) AS padding, [i, NULL] AS list FROM range(11000) t(i))
                    TO '%s' (FORMAT parquet, COMPRESSION uncompressed, ROW_GROUP_SIZE 2048)""".formatted(paddingFactor, file));
        }
    }

    private static Content readSplits(FileSource source, List<Split> splits, ReadOptions options) {
        List<String> rows = new ArrayList<>();
        List<SplitResult> results = new ArrayList<>();
        try (SplitSequence readers = source.openSplits(splits, options)) {
            while (results.size() < splits.size()) {
                BatchReader reader = readers.openNextSplit();
                for (Batch batch = new Batch(reader.getSchema()); reader.read(batch); ) {
                    for (int row = 0; row < batch.getRowCount(); row++) {
                        rows.add(formatRow(batch, row));
                    }
                }
                results.add(readers.finishSplit());
            }
        }
        return new Content(rows, source.completeItem(splits.getFirst().item(), results));
    }

    private static String formatRow(Batch batch, int row) {
        StringBuilder text = new StringBuilder().append(batch.getSourcePosition(row));
        for (int column = 0; column < batch.getSchema().size(); column++) {
            text.append(' ')
                    .append(JsonWriter.formatValue(
                            batch.getSchema().getColumn(column).type(), batch.getVector(column), row));
        }
        return text.toString();
    }
}
