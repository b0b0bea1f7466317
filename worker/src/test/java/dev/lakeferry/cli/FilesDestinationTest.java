package dev.lakeferry.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FilesDestinationTest extends ExportTestBase {
    private CliResult runConversion(String filesFields, String syncFields, Object... arguments) {
        return executeSync("in", "files: {path: '*'}", formatFilesDestination(filesFields), syncFields, arguments);
    }

    private List<String> listOutputNames() throws IOException {
        return listOutputFiles().stream()
                .map(file -> tempDirectory.resolve("out").relativize(file).toString())
                .toList();
    }

    @Test
    void convertsEachFileOnceAndWritesNoEmptyFile() throws Exception {
        putFile("a.csv", "id,zip\n1,007\n");
        assertThat(runConversion("", "mode: Append").assertSucceeded().cursor().lastFile())
                .isEqualTo("a.csv");
        assertThat(listOutputNames()).singleElement().asString().matches("t/\\d{10}\\.\\d{6}\\.[0-9a-f]{12}\\.parquet");
        putFile("b.csv", "id,zip\n");
        runConversion("", "mode: Append").assertSucceeded();
        assertThat(runConversion("", "mode: Append").assertSucceeded().filesSkipped())
                .isEqualTo(2);
        assertThat(listOutputNames()).hasSize(1);

        putFile("c.csv", "extra,ID\nx,2.5\n");
        runConversion("", "mode: Append").assertSucceeded();
        assertThat(DuckDbFiles.query("FROM '%s'".formatted(listOutputFiles().getLast())))
                .containsExactly("2.5|null|x");
        putFile("d.csv", "id\nK9\n");
        runConversion("", "mode: Append").assertFailed(3, ErrorCode.VALUE_TYPE_MISMATCH, "d.csv, line 2, column 'id'");
        assertThat(runConversion("", "mode: Append, onBadFile: Skip")
                        .assertSucceeded()
                        .filesFailed())
                .isEqualTo(1);
        assertThat(listOutputNames()).hasSize(2);
        runConversion("", "mode: Append", "--full-refresh").assertSucceeded();
        assertThat(DuckDbFiles.query("SELECT id FROM " + formatOutputGlob())).containsExactly("1", "2.5", "K9");
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "jsonl", "avro", "parquet"})
    void rollsFilesNearTargetSize(String format) throws Exception {
        execute("CREATE TABLE t AS SELECT n, md5(n::text) AS s FROM generate_series(1, 30000) n");
        executeSync(
                        "db",
                        "table: {name: t}",
                        formatFilesDestination("format: %s, targetFileSize: 100k".formatted(format)),
                        "mode: Replace")
                .assertSucceeded();
        assertThat(listOutputFiles()).hasSizeGreaterThan(4);
        assertThat(listOutputFiles().subList(0, listOutputFiles().size() - 1))
                .allSatisfy(file -> assertThat(Files.size(file)).isBetween(90_000L, 120_000L));
    }

    @Test
    void numbersPartsFromZeroWithCompleteRecords() throws Exception {
        putFile("a.csv", TableDestinationTestBase.generateNumberedCsv("id,s", 13, ",\"two\nlines\""));
        runConversion("format: csv, layout: Airbyte, targetFileSize: 1", "mode: Append")
                .assertSucceeded();
        assertThat(listOutputNames())
                .hasSize(13)
                .allMatch(name -> name.matches("t/\\d{4}_\\d\\d_\\d\\d_\\d{13}_\\d+\\.csv"));
        String stem = listOutputNames().getFirst().replaceFirst("\\d+\\.csv$", "");
        for (int part = 0; part < 13; part++) {
            assertThat(tempDirectory.resolve("out/" + stem + part + ".csv"))
                    .hasContent("id,s\n" + (part + 1) + ",\"two\nlines\"\n");
        }
    }

    @Test
    void deletesOnlyOwnTableFilesOnReplace() throws Exception {
        putFile("a.csv", "id\n1\n");
        Path manifests = new TestDirectory(tempDirectory)
                .write(
                        "m.yaml",
                        Manifests.formatLocalConnection("in", tempDirectory.resolve("in"))
                                + Manifests.formatLocalConnection("out", tempDirectory.resolve("out"))
                                + Stream.of("order", "orders")
                                        .map(
                                                name -> Manifests.formatStream(name, "in", "files: {path: a.csv}")
                                                        + Manifests.formatResource(
                                                                "Sync",
                                                                name,
                                                                "streams: [{name: %s}], destination: {%s}, mode: Replace"
                                                                        .formatted(
                                                                                name,
                                                                                formatFilesDestination(
                                                                                        "format: csv, layout: 'all/{table_name}{load_id}'"))))
                                        .collect(joining()));
        CliResult.run("run", "-f", manifests);
        new TestDirectory(tempDirectory).write("out/all/order1700000000.000000.csv", "foreign");
        putFile("a.csv", "id\n2\n");
        assertThat(CliResult.run("run", "-f", manifests, "--sync", "order").status())
                .isZero();
        assertThat(readOutputLines()).containsExactly("foreign", "id", "2", "id", "1");
    }

    @Test
    void rejectsEmptyReplaceUnlessAllowed() throws Exception {
        putFile("a.csv", "id\n1\n");
        runConversion("", "mode: Replace").assertSucceeded();
        putFile("a.csv", "id\n");
        runConversion("", "mode: Replace").assertFailed(3, ErrorCode.EMPTY_REPLACEMENT, "allowEmpty");
        assertThat(listOutputFiles()).hasSize(1);
        runConversion("", "mode: Replace, allowEmpty: true").assertSucceeded();
        assertThat(listOutputFiles()).isEmpty();
    }

    @Test
    void excludesOwnOutputFromSource() throws Exception {
        new TestDirectory(tempDirectory).write("out/a.csv", "id\n1\n");
        for (String layout : List.of("", "", "layout: 'x/{file_id}'")) {
            executeSync("out", "files: {path: '**'}", formatFilesDestination("format: csv, " + layout), "mode: Append")
                    .assertSucceeded();
        }
        assertThat(listOutputNames()).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "layout: '{nope}/{file_id}'",
                "layout: '../{file_id}'",
                "layout: '/{file_id}'",
                "layout: '_lakeferry/{file_id}'",
                "layout: '{table_name}'",
                "path: a/../../b",
                "path: /tmp/x"
            })
    void rejectsUnsafeOutputPathBeforeWriting(String field) {
        putFile("a.csv", "id\n1\n");
        executeSync(
                        "in",
                        "files: {path: a.csv}",
                        "connectionRef: {name: out}, files: {%s}".formatted(field),
                        "mode: Append")
                .assertFailed(2, ErrorCode.INVALID_PATH_PATTERN, "spec.destination.files.");
        assertThat(tempDirectory.resolve("out")).doesNotExist();
    }

    @Test
    void appliesCsvOptions() throws IOException {
        putFile("a.jsonl", "{\"n\":-1,\"s\":\"=1+1\",\"e\":\"\",\"x\":null}");
        runConversion("format: csv", "mode: Replace").assertSucceeded();
        assertThat(readOutputLines()).containsExactly("n,s,e,x", "-1,=1+1,\"\",");
        runConversion("format: csv, csv: {delimiter: '\\t', header: false, escapeFormulas: true}", "mode: Replace")
                .assertSucceeded();
        assertThat(readOutputLines()).containsExactly("-1\t\"'=1+1\"\t\"\"\t");
    }

    @Test
    void writesStandardAvroAndRestoresOriginalNames() throws Exception {
        Files.createDirectory(tempDirectory.resolve("in"));
        DuckDbFiles.writeParquet(
                tempDirectory.resolve("in/a.parquet"),
                "SELECT 1 AS \"1 é\", {'a-b': MAP {7: [2, NULL]}} AS s, {'z': 1.5::DOUBLE} AS r");
        runConversion("format: avro", "mode: Append").assertSucceeded();
        try (var reader = new DataFileReader<>(listOutputFiles().getFirst().toFile(), new GenericDatumReader<>())) {
            assertThat(reader.next().toString())
                    .isEqualTo("{'_x31_x20_xE9': 1, 's': {'a_x2Db': {'7': [2, null]}}, 'r': {'z': 1.5}}"
                            .replace('\'', '"'));
        }
        assertThat(CliResult.run("preview", listOutputFiles().getFirst(), "-o", "jsonl")
                        .out())
                .isEqualTo("{'1 é':1,'s':{'a-b':{'7':[2,null]}},'r':{'z':1.5}}\n".replace('\'', '"'));
    }

    @Test
    void rejectsSecondSyncWithDifferentLayout() throws Exception {
        putFile("a.csv", "id\n1\n");
        BiFunction<String, String, CliResult> replace = (sync, layout) -> CliResult.run(
                "run",
                "-o",
                "json",
                "-f",
                new TestDirectory(tempDirectory)
                        .write(
                                "two.yaml",
                                Manifests.formatLocalConnection("here", tempDirectory)
                                        + Manifests.formatStream("t", "here", "files: {path: 'in/*'}")
                                        + Manifests.formatResource(
                                                "Sync",
                                                sync,
                                                "streams: [{name: t}], mode: Replace, destination: {connectionRef: {name: here}, files: {path: out, layout: '%s/{file_id}'}}"
                                                        .formatted(layout))));
        replace.apply("eu", "{schema_name}").assertSucceeded();

        replace.apply("us", "{schema_name}")
                .assertFailed(2, ErrorCode.OUTPUT_FORMAT_CHANGED, "another Sync writes the table");
        assertThat(listOutputNames()).singleElement().asString().startsWith("eu/");

        replace.apply("renamed", "eu").assertSucceeded();
        replace.apply("renamed", "moved").assertSucceeded();
        assertThat(listOutputNames()).singleElement().asString().startsWith("moved/");
    }
}
