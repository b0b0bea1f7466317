package dev.lakeferry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.azure.storage.blob.specialized.AppendBlobClient;
import dev.lakeferry.protocol.StreamReport;
import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.ProjectPaths;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manifest of each guide on its sample data, and compares the results with the output that the guide shows. */
@IntegrationTest
class GuidesTest {
    private static final Pattern SAMPLE_FILE = Pattern.compile("(?s)```csv file=([^/]+)/(\\S+)\n(.*?)```");

    // The guides use fixed container names, which could collide with other tests on the shared server.
    @AutoClose
    private static final Azurite AZURITE = Azurite.start();

    private final Postgres postgres = Postgres.getShared();
    private final String database = postgres.createUniqueDatabase();
    private final Path manifestFile;
    private String markdown = "";

    GuidesTest(@TempDir Path directory) {
        manifestFile = directory.resolve("manifests.yaml");
    }

    @Test
    void loadsQuickstartOrders() throws IOException {
        prepareGuide("quickstart.md");
        AZURITE.uploadAll(ProjectPaths.getRoot().resolve("examples/quickstart/blobs"));
        assertDocumentedRun(0);
        assertDocumentedQuery();
        assertThat(runSync().rowsWritten()).isZero();
    }

    @Test
    void loadsVendorFileAndItsCorrection() throws IOException {
        prepareGuide("guides/load-vendor-files.md");
        assertDocumentedRun(0);
        assertDocumentedQuery();

        String correction = findMatch(SAMPLE_FILE.pattern()).group(3).replace("n/a", "0,00");
        AZURITE.upload("landing", "invoices/2027-01.csv", correction.getBytes(UTF_8));
        runSync();
        assertThat(queryRows("SELECT amount FROM invoices ORDER BY invoice_id")).isEqualTo("1234.50\n0.00\n");
    }

    @Test
    void loadsAndResumesAzureLogs() throws IOException {
        prepareGuide("guides/load-azure-logs.md");
        AppendBlobClient blob = AZURITE.getOrCreateContainer("insights-logs-storageread")
                .getBlobClient("resourceId=/subscriptions/1/y=2027/m=01/d=04/h=10/m=00/PT1H.json")
                .getAppendBlobClient();
        byte[] lines = findCodeBlock("jsonl").getBytes(UTF_8);
        blob.create();
        blob.appendBlock(new ByteArrayInputStream(lines), lines.length);
        assertDocumentedRun(0);
        assertDocumentedQuery();

        blob.appendBlock(new ByteArrayInputStream(lines), lines.length);
        assertThat(runSync().rowsWritten()).isEqualTo(2);
    }

    @Test
    void exportsNewTableRows() throws IOException {
        prepareGuide("guides/export-a-table.md");
        postgres.execute(database, findCodeBlock("sql"));
        assertDocumentedRun(0);
        assertDocumentedPreview();

        postgres.execute(database, "INSERT INTO payments (account) VALUES ('099')");
        assertThat(runSync().rowsWritten()).isEqualTo(1);
    }

    @Test
    void mergesIntoDeltaTable() throws IOException {
        prepareGuide("guides/load-delta.md");
        assertDocumentedRun(0);
        assertDocumentedPreview();
    }

    @Test
    void loadsMigratedAirbyteSource() throws IOException {
        prepareGuide("guides/migrate-from-another-tool.md");
        assertDocumentedRun(0);
        assertDocumentedQuery();
    }

    @Test
    void failsOnBadRecordThenRescuesIt() throws IOException {
        prepareGuide("guides/troubleshoot.md");
        assertDocumentedRun(3);

        writeManifests(findCodeBlock("yaml").replace("onBadRecord: Fail", "onBadRecord: Rescue"));
        runSync();
        assertDocumentedQuery();
    }

    /** Writes the manifest of {@code page}, and uploads each code block that is marked {@code csv file=CONTAINER/PATH}. */
    private void prepareGuide(String page) throws IOException {
        markdown = Files.readString(ProjectPaths.getRoot().resolve("docs").resolve(page));
        writeManifests(findCodeBlock("yaml"));
        SAMPLE_FILE
                .matcher(markdown)
                .results()
                .forEach(file -> AZURITE.upload(
                        file.group(1), file.group(2), file.group(3).getBytes(UTF_8)));
    }

    private void writeManifests(String yaml) throws IOException {
        Files.writeString(
                manifestFile,
                yaml
                        + Manifests.formatAzureConnection("lake", AZURITE)
                        + Manifests.formatPostgresConnection("warehouse", postgres, database));
    }

    private StreamReport runSync() {
        return CliResult.run("run", "-f", manifestFile, "-o", "json").assertSucceeded();
    }

    /** The guide shows standard output after a success, and standard error after a failure. */
    private void assertDocumentedRun(int expectedStatus) {
        CliResult result = CliResult.run("run", "-f", manifestFile);
        String output = expectedStatus == 0 ? result.out() : result.err();
        assertThat(result.status()).as(result.err()).isEqualTo(expectedStatus);
        assertThat(output.replace(AZURITE.getAccountName(), "acme"))
                .isEqualTo(findMatch("(?s)\\$ lakeferry run [^\n]*\n(.*?)```").group(1));
    }

    private void assertDocumentedQuery() {
        MatchResult query = findMatch("(?s)psql -At (?:-c '|<<'SQL'\n)(.*?)(?:'|\nSQL)\n(.*?)```");
        assertThat(queryRows(query.group(1))).isEqualTo(query.group(2));
    }

    private void assertDocumentedPreview() {
        MatchResult preview = findMatch("(?s)--stream (\\S+) -o jsonl\n(.*?)```");
        CliResult result = CliResult.run("preview", "-f", manifestFile, "--stream", preview.group(1), "-o", "jsonl");
        assertThat(result.out().lines().toList())
                .as(result.err())
                .containsExactlyInAnyOrderElementsOf(preview.group(2).lines().toList());
    }

    /** Returns the rows in the format of {@code psql -At}. */
    private String queryRows(String sql) {
        return postgres.query(database, sql).stream()
                .map(row ->
                        row.stream().map(value -> Objects.toString(value, "")).collect(joining("|", "", "\n")))
                .collect(joining());
    }

    private String findCodeBlock(String language) {
        return findMatch("(?s)```" + language + "\n(.*?)```").group(1);
    }

    private MatchResult findMatch(String regex) {
        return Pattern.compile(regex)
                .matcher(markdown)
                .results()
                .findFirst()
                .orElseThrow(() -> new AssertionError("The guide has no match for " + regex));
    }
}
