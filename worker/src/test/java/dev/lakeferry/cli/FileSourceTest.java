package dev.lakeferry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.azure.storage.blob.specialized.AppendBlobClient;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.TestDirectory;
import dev.lakeferry.testkit.azure.FakeDataLakeServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which files a source reads, and when it treats a file as complete or unchanged. */
class FileSourceTest extends AzureSourceTestBase {
    private Path putLocal(String name, String content) throws IOException {
        Path file = tempDirectory.resolve("in").resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, content);
    }

    private CliResult runLocal(String filesFields) {
        return runSync(new TestDirectory(tempDirectory)
                .write(
                        "m.yaml",
                        Manifests.formatLocalConnection("in", tempDirectory.resolve("in"))
                                + Manifests.formatPostgresConnection("target", postgres, database)
                                + Manifests.formatStream("t", "in", "files: {path: '**', %s}".formatted(filesFields))
                                + Manifests.formatSync("t", "target", "")));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            a.csv => id,amt~2,25 => 00~
            a.jsonl => {"id":2,"amt":25 => 00}~
            """)
    void waitsForTheRestOfAnUnterminatedRecord(String name, String start, String rest) throws Exception {
        Path file = putLocal(name, start.replace('~', '\n'));

        CompletableFuture<CliResult> run =
                CompletableFuture.supplyAsync(() -> runLocal(""), Thread::startVirtualThread);
        Thread.sleep(1000);
        Files.writeString(file, rest.replace('~', '\n'), APPEND);

        run.get().assertSucceeded();
        assertThat(query("SELECT id, amt FROM t")).containsExactly("2|2500");
    }

    @Test
    void waitsForAnUnterminatedFileOnAHierarchicalAccount() {
        try (FakeDataLakeServer lake = FakeDataLakeServer.start(azurite)) {
            putBlob("a.csv", "id,amt\n2,25");
            CompletableFuture<Void> writer = CompletableFuture.runAsync(
                    () -> putBlob("a.csv", "id,amt\n2,2500\n"),
                    CompletableFuture.delayedExecutor(1, SECONDS, Thread::startVirtualThread));

            runSync(formatAccountKeyConnection(lake.getEndpoint()), "*.csv").assertSucceeded();
            writer.join();
        }
        assertThat(query("SELECT id, amt FROM t")).containsExactly("2|2500");
    }

    @Test
    void waitsOnceForManyUnterminatedFiles() throws IOException {
        for (int i = 0; i < 30; i++) {
            putLocal(i + ".csv", "id\n" + i);
        }
        Instant start = Instant.now();

        assertThat(runLocal("").assertSucceeded().rowsWritten()).isEqualTo(30);
        assertThat(Duration.between(start, Instant.now())).isLessThan(Duration.ofSeconds(30));
    }

    @Test
    void sendsNoExtraRequestForATerminatedFile() {
        putBlob("a.csv", "id\n1\n");

        runSync("*.csv").assertSucceeded();

        assertThat(proxy.getRequests())
                .noneMatch(request ->
                        request.method().equals("HEAD") && request.toString().contains("a.csv"));
    }

    @Test
    void loadsNothingOfAFileWithATotalRowUntilTheFooterIsSkipped() {
        putBlob("a.csv", "id,amt\n1,5\n2,6\nTotal,11\n");

        runSync("*.csv").assertFailed(3, ErrorCode.MALFORMED_RECORD, "a.csv, line 4", "files.csv.skipFooterRows");
        assertThat(query("SELECT to_regclass('t') IS NULL")).containsExactly("t");

        runSync(writeManifests(
                        formatAccountKeyConnection(proxy.getEndpoint()), "*.csv", "csv: {skipFooterRows: 1}", ""))
                .assertSucceeded();
        assertThat(query("SELECT sum(id), sum(amt) FROM t")).containsExactly("3|11");
    }

    @Test
    void readsOnlyFilesThatDatabricksCommitted() {
        putBlob("out/_started_111", "");
        putBlob("out/part-0-tid-111-a-1.csv", "id\n1\n");
        putBlob("out/_started_222", "");
        putBlob("out/_committed_222", "{\"added\":[\"part-0-tid-222-b-2.csv\"],\"removed\":[\"old.csv\"]}");
        putBlob("out/part-0-tid-222-b-1.csv", "id\n2\n");
        putBlob("out/part-0-tid-222-b-2.csv", "id\n2\n");
        putBlob("out/old.csv", "id\n3\n");
        putBlob("out/part-0-tid-333-c-1.csv", "id\n4\n");
        putBlob("out/k=1/part-0-tid-111-a-1.csv", "id\n5\n");

        runSync("out/**/*.csv").assertSucceeded();
        assertThat(queryIds()).containsExactly("2", "4", "5");

        putBlob("out/_committed_111", "{\"added\":[\"part-0-tid-111-a-1.csv\"],\"removed\":[]}");
        runSync("out/part-*").assertSucceeded();
        assertThat(queryIds()).containsExactly("1", "2", "4", "5");
    }

    @Test
    void readsALinkOnlyIfItsTargetIsNotSelected() throws IOException {
        Files.createSymbolicLink(tempDirectory.resolve("in/latest.csv"), putLocal("day1.csv", "id\n1\n"));
        Files.createSymbolicLink(tempDirectory.resolve("in/other.csv"), putLocal("hidden/day2.csv", "id\n2\n"));

        runLocal("exclude: [hidden]").assertSucceeded();

        assertThat(queryIds()).containsExactly("1", "2");
    }

    @Test
    void keepsTheWholeValueOfAPartitionDirectory() throws IOException {
        putLocal("YQ==/k=YQ==/q=a=b+c/r=%EF%BF%BD%2F/a.csv", "id\n1\n");

        runLocal("").assertSucceeded();

        assertThat(query("SELECT to_jsonb(t) - '_source_file' FROM t"))
                .containsExactly("{\"k\": \"YQ==\", \"q\": \"a=b+c\", \"r\": \"\uFFFD/\", \"id\": 1}");
    }

    @ParameterizedTest
    @CsvSource({
        "latin-1, ISO-8859-1, é",
        "utf-8-sig, UTF-8, é",
        "utf_16_le, UTF-16LE, é",
        "WIN1252, windows-1252, €",
        "LATIN9, ISO-8859-15, €",
        "iso8859_2, ISO-8859-2, ř",
        "mac-roman, x-MacRoman, é",
        "KOI8R, KOI8-R, я"
    })
    void acceptsTheEncodingNamesOfPythonAndPostgres(String name, Charset charset, String text) throws IOException {
        Path file = Files.writeString(tempDirectory.resolve("a.csv"), "v\n" + text + "\n", charset);

        assertThat(CliResult.run("preview", file, "--set", "encoding=" + name, "-o", "jsonl")
                        .out())
                .isEqualTo("{\"v\":\"" + text + "\"}\n");
    }

    private AppendBlobClient createAppendBlob(String content) {
        AppendBlobClient blob =
                azurite.getOrCreateContainer(container).getBlobClient("log.csv").getAppendBlobClient();
        blob.create(/* overwrite= */ true);
        append(blob, content);
        return blob;
    }

    private static void append(AppendBlobClient blob, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        for (int from = 0; from < bytes.length; from += 4 << 20) {
            int length = Math.min(4 << 20, bytes.length - from);
            blob.appendBlock(new ByteArrayInputStream(bytes, from, length), length);
        }
    }

    @ParameterizedTest
    @CsvSource({"100", "2500"})
    void comparesAllLoadedBytesOfAnAppendBlobThatWasCreatedAgain(int paddingRowCount) throws InterruptedException {
        String padding = ("1," + "x".repeat(1000) + "\n").repeat(paddingRowCount);
        String content = "id,text\n" + padding + "2,old\n" + padding;
        AppendBlobClient blob = createAppendBlob(content);
        runSync("*.csv").assertSucceeded();
        append(blob, "3,y\n");
        assertThat(runSync("*.csv").assertSucceeded().rowsWritten()).isEqualTo(1);
        // Creation times have a resolution of one second.
        Thread.sleep(1000);

        createAppendBlob(content.replace("old", "new") + "3,y\n4,z\n");
        runSync("*.csv")
                .assertFailed(3, ErrorCode.LOADED_FILE_CHANGED, "log.csv has changed since its rows were loaded");

        createAppendBlob(content + "3,y\n4,z\n");
        assertThat(runSync("*.csv").assertSucceeded().rowsWritten()).isEqualTo(1);
    }

    @Test
    void holdsBackTheFooterOfAnAppendBlobUntilMoreRowsFollow() {
        Path manifests = writeManifests(
                formatAccountKeyConnection(proxy.getEndpoint()),
                "*.csv",
                "csv: {skipFooterRows: 1, commentPrefix: '#'}",
                "");
        AppendBlobClient blob = createAppendBlob("id\n1\n2\n# a comm");
        runSync(manifests).assertSucceeded();
        assertThat(queryIds()).containsExactly("1");

        append(blob, "ent\n3\n# more\n4\nend");
        runSync(manifests).assertSucceeded();
        assertThat(queryIds()).containsExactly("1", "2", "3");

        blob.seal();
        runSync(manifests).assertSucceeded();
        assertThat(queryIds()).containsExactly("1", "2", "3", "4");
    }
}
