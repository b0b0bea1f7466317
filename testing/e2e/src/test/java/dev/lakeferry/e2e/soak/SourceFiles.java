package dev.lakeferry.e2e.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.lakeferry.testkit.Gzip;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecordBuilder;

/** The bytes of a file of ids and revisions, in the format that its name says. */
final class SourceFiles {
    static final List<String> EXTENSIONS = List.of("csv", "jsonl", "csv.gz", "parquet", "avro");
    private static final Schema AVRO = SchemaBuilder.record("row")
            .fields()
            .requiredLong("id")
            .requiredLong("revision")
            .endRecord();

    private SourceFiles() {}

    /** Encodes {@code rows} deterministically, so that rewriting a file changes only its modification time. */
    static byte[] encode(String name, Map<Long, Long> rows, SoakEnvironment environment)
            throws IOException, SQLException {
        return switch (name.substring(name.lastIndexOf('.') + 1)) {
            case "jsonl" ->
                formatRows(rows, "", "{\"id\":%d,\"revision\":%d}", "\n").getBytes(UTF_8);
            case "gz" -> Gzip.compress(formatCsv(rows));
            case "parquet" -> encodeParquet(rows, environment);
            case "avro" -> encodeAvro(rows);
            default -> formatCsv(rows).getBytes(UTF_8);
        };
    }

    private static byte[] encodeParquet(Map<Long, Long> rows, SoakEnvironment environment)
            throws IOException, SQLException {
        Path file = environment.directory().resolve("next.parquet");
        try (Connection duckDb = environment.connectToDuckDb("");
                Statement statement = duckDb.createStatement()) {
            statement.execute("COPY (FROM read_csv('%s')) TO '%s'"
                    .formatted(environment.directory().write("next.csv", formatCsv(rows)), file));
        }
        return Files.readAllBytes(file);
    }

    private static byte[] encodeAvro(Map<Long, Long> rows) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataFileWriter<Object> file =
                new DataFileWriter<>(new GenericDatumWriter<>(AVRO)).create(AVRO, bytes, new byte[16])) {
            for (Map.Entry<Long, Long> row : rows.entrySet()) {
                file.append(new GenericRecordBuilder(AVRO)
                        .set("id", row.getKey())
                        .set("revision", row.getValue())
                        .build());
            }
        }
        return bytes.toByteArray();
    }

    static String formatCsv(Map<Long, Long> rows) {
        return formatRows(rows, "id,revision\n", "%d,%d", "\n");
    }

    static String formatRows(Map<Long, Long> rows, String prefix, String row, String separator) {
        return rows.entrySet().stream()
                .map(entry -> row.formatted(entry.getKey(), entry.getValue()))
                .collect(joining(separator, prefix, "\n"));
    }
}
