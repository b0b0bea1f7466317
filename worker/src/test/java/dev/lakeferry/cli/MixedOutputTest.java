package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MixedOutputTest extends ExportTestBase {
    private CliResult append(String destination, Object... arguments) {
        return executeSync("in", "files: {path: '*.csv'}", destination, "mode: Append", arguments);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            format: parquet                | format: csv                                           | files.format
            format: jsonl                  | format: jsonl, envelope: Airbyte                      | files.envelope
            format: csv, envelope: Airbyte | format: csv, envelope: Airbyte, flattening: RootLevel | files.flattening
            format: csv                    | format: csv, csv: {delimiter: ';'}                    | files.csv.delimiter
            format: csv                    | format: csv, csv: {header: false}                     | files.csv.header
            """)
    void rejectsOtherOutputSettingsUntilAFullRefresh(String before, String after, String field) throws IOException {
        putFile("a.csv", "id\n1\n");
        append(formatFilesDestination(before)).assertSucceeded();
        List<Path> firstFiles = listOutputFiles();
        putFile("b.csv", "id\n2\n");
        append(formatFilesDestination(after)).assertFailed(2, ErrorCode.OUTPUT_FORMAT_CHANGED, field, "full refresh");
        assertThat(listOutputFiles()).isEqualTo(firstFiles);
        append(formatFilesDestination(after), "--full-refresh").assertSucceeded();
        assertThat(listOutputFiles()).doesNotContainAnyElementsOf(firstFiles);
        putFile("c.csv", "id\n3\n");
        assertThat(append(formatFilesDestination(after)).assertSucceeded().rowsWritten())
                .isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            format: parquet                                          | format: parquet, envelope: Airbyte                    | envelope 'none'
            format: parquet, envelope: Airbyte                       | format: parquet                                       | envelope 'Airbyte'
            format: avro, envelope: Airbyte                          | format: avro                                          | envelope 'Airbyte'
            format: jsonl, envelope: Airbyte, compression: gzip      | format: jsonl, envelope: Airbyte, flattening: RootLevel | flattening 'None'
            format: csv, envelope: Airbyte, flattening: RootLevel    | format: csv, envelope: Airbyte                        | flattening 'RootLevel'
            format: csv, envelope: Airbyte, csv: {header: false}     | format: csv, envelope: Airbyte                        | csv.header 'false'
            format: csv, compression: zstd                           | format: csv, csv: {header: false}                     | csv.header 'true'
            format: csv, csv: {delimiter: ';', header: false}        | format: csv, csv: {header: false}                     | csv.delimiter ';'
            format: csv, csv: {delimiter: '^'}                       | format: csv                                           | csv.delimiter '^'
            format: csv, csv: {escapeFormulas: false}                | format: csv, csv: {escapeFormulas: true}              | csv.escapeFormulas 'false'
            format: csv, csv: {escapeFormulas: true}                 | format: csv, csv: {escapeFormulas: false}             | csv.escapeFormulas 'true'
            """)
    void infersVersion1SettingsFromADataFile(String before, String after, String message) throws IOException {
        putFile("a.csv", "id,note\n1,\"a,b\"\n3,=A1\n");
        append(formatFilesDestination(before)).assertSucceeded();
        removeRecordedSettings();
        putFile("b.csv", "id,note\n2,c\n");
        append(formatFilesDestination(after)).assertFailed(2, ErrorCode.OUTPUT_FORMAT_CHANGED, message);
        assertThat(append(formatFilesDestination(before)).assertSucceeded().rowsWritten())
                .isEqualTo(1);
    }

    private void removeRecordedSettings() throws IOException {
        try (var paths = Files.walk(tempDirectory.resolve("out/_lakeferry"))) {
            Path record = paths.filter(path -> path.toString().endsWith(".commit.jsonl"))
                    .findFirst()
                    .orElseThrow();
            assertThat(record).content().contains("outputSettings");
            Files.writeString(record, Files.readString(record).replaceFirst(",\"outputSettings\":\\{.*?}", ""));
        }
    }

    @Test
    void infersTheFormatOfATableThatRecordsNoSettings() throws IOException {
        putFile("a.csv", "id\n1\n");
        append(formatFilesDestination("format: csv")).assertSucceeded();
        removeRecordedSettings();
        putFile("b.csv", "id\n2\n");
        append(formatFilesDestination("format: jsonl"))
                .assertFailed(2, ErrorCode.OUTPUT_FORMAT_CHANGED, "format 'csv'");
        assertThat(append(formatFilesDestination("format: csv, compression: gzip"))
                        .assertSucceeded()
                        .rowsWritten())
                .isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"out/t, .", "out/lake, lake/exports/daily", "out, exports", "., exports"})
    void rejectsAPathInsideADeltaTable(String deltaDirectory, String path) throws IOException {
        new TestDirectory(tempDirectory).write(deltaDirectory + "/_delta_log/00000000000000000000.json", "{}\n");
        List<Path> before = listOutputFiles();
        putFile("a.csv", "id\n1\n");
        append("connectionRef: {name: out}, files: {path: %s}".formatted(path))
                .assertFailed(
                        2,
                        ErrorCode.OUTPUT_INSIDE_DELTA_TABLE,
                        "inside the Delta table",
                        "spec.destination.files.path");
        assertThat(listOutputFiles()).isEqualTo(before);
    }
}
