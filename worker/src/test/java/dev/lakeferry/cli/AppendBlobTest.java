package dev.lakeferry.cli;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.azure.storage.blob.specialized.AppendBlobClient;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.protocol.StreamReport;
import dev.lakeferry.testkit.Gzip;
import dev.lakeferry.testkit.azure.FakeDataLakeServer;
import dev.lakeferry.testkit.azure.Request;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AppendBlobTest extends AzureSourceTestBase {
    private final AppendBlobClient appendBlob =
            azurite.getOrCreateContainer(container).getBlobClient("log.csv").getAppendBlobClient();

    @BeforeEach
    void createAppendBlob() {
        appendBlob.create();
    }

    private void append(String text) {
        append(text.getBytes(UTF_8));
    }

    private void append(byte[] bytes) {
        for (int from = 0; from < bytes.length; from += 4 << 20) {
            int length = Math.min(4 << 20, bytes.length - from);
            appendBlob.appendBlock(new ByteArrayInputStream(bytes, from, length), length);
        }
    }

    @Test
    void loadsCompleteLinesIncrementally() {
        runSync("*.csv").assertSucceeded();
        append("i");
        runSync("*.csv").assertSucceeded();
        append("d\n1\n2");
        assertThat(runSync("*.csv").assertSucceeded().warnings())
                .singleElement()
                .asString()
                .contains("line 3 is deferred to a later run");
        assertThat(queryIds()).containsExactly("1");

        append("0\n3\n");
        StreamReport report = runSync("*.csv").assertSucceeded();
        assertThat(List.of(report.filesLoaded(), report.rowsWritten(), report.bytesRead()))
                .containsExactly(1L, 2L, 4L);
        appendBlob.setMetadata(Map.of("touched", "yes"));
        assertThat(runSync("*.csv").assertSucceeded().filesLoaded()).isZero();
        assertThat(queryIds()).containsExactly("1", "3", "20");
        assertThat(query("SELECT row_count FROM _lakeferry_files")).containsExactly("3");

        append("4,5\n");
        runSync("*.csv").assertFailed(3, ErrorCode.MALFORMED_RECORD, "log.csv, line 5");
    }

    @Test
    void loadsLastLineOfSealedBlob() {
        append("id\n1\n2");
        runSync("*.csv").assertSucceeded();
        appendBlob.seal();
        runSync("*.csv").assertSucceeded();
        appendBlob.setMetadata(Map.of("touched", "yes"));
        runSync("*.csv").assertSucceeded();
        assertThat(queryIds()).containsExactly("1", "2");
    }

    @Test
    void loadsAppendedDataOnHierarchicalAccount() {
        try (FakeDataLakeServer lake = FakeDataLakeServer.start(azurite)) {
            append("id\n1\n2");
            runSync(formatAccountKeyConnection(lake.getEndpoint()), "*.csv").assertSucceeded();
            append("0\n");
            runSync(formatAccountKeyConnection(lake.getEndpoint()), "*.csv").assertSucceeded();
        }
        assertThat(queryIds()).containsExactly("1", "20");
    }

    /** Append boundaries fall inside quoted fields, multi-byte characters and line terminators. */
    @ParameterizedTest
    @ValueSource(strings = {"plain", "headless", "gzip", "utf-16"})
    void loadsEachRowOnceForAnyAppendBoundary(String kind) throws IOException {
        postgres.execute(database, "CREATE TABLE t (id integer, text text)");
        String rows = String.join(
                "",
                IntStream.range(0, 20_000)
                        .mapToObj("%d;\"é\"\"\r\n東%<d\"\r\n"::formatted)
                        .toList());
        String text = kind.equals("headless") ? rows : "\uFEFFsep=;\r\nid;text\r\n" + rows;
        byte[] bytes =
                kind.equals("gzip") ? Gzip.compress(text) : text.getBytes(kind.equals("utf-16") ? UTF_16BE : UTF_8);
        Random random = new Random(kind.hashCode());
        for (int from = 0, to; from < bytes.length; from = to) {
            to = Math.min(bytes.length, from + 2 + 2 * random.nextInt(random.nextBoolean() ? 12 : bytes.length / 4));
            append(Arrays.copyOfRange(bytes, from, to));
            runSync(kind.equals("headless") ? "*.csv#csv_headless" : "*.csv").assertSucceeded();
        }
        assertThat(query("SELECT count(*), count(DISTINCT id), bool_and(text = E'é\"\\r\\n東' || id) FROM t"))
                .containsExactly("20000|20000|t");
    }

    @Test
    void loadsFlushedLinesOfUnfinishedGzip() throws IOException {
        ByteArrayOutputStream written = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(written, /* syncFlush= */ true)) {
            for (String text : List.of("", "id\n1\n", "2\n3")) {
                gzip.write(text.getBytes(UTF_8));
                gzip.flush();
                append(written.toByteArray());
                written.reset();
                runSync("*.csv").assertSucceeded();
            }
        }
        assertThat(queryIds()).containsExactly("1", "2");
    }

    @Test
    void downloadsMostlyAppendedBytes() {
        append(AppendContract.generateNumberedCsv("id,text", 400_000, ",some more text"));
        runSync("*.csv").assertSucceeded();
        append("0,last\n");
        proxy.reset();
        assertThat(runSync("*.csv").assertSucceeded().rowsWritten()).isEqualTo(1);
        long bytes = proxy.getRequests().stream()
                .filter(Request::isDownload)
                .map(request -> request.headers().get("x-ms-range").split("[=-]"))
                .mapToLong(range -> Long.parseLong(range[2]) - Long.parseLong(range[1]))
                .sum();
        assertThat(bytes).isLessThan(400_000);
    }

    @Test
    void loadsRowsAppendedDuringReadInNextRun() {
        append(AppendContract.generateNumberedCsv("id,text", 400_000, ",some more text"));
        proxy.runOnceBefore(Request::isDownload, () -> append("0,last\n"));
        assertThat(runSync("*.csv").assertSucceeded().rowsWritten()).isEqualTo(400_000);
        assertThat(runSync("*.csv").assertSucceeded().rowsWritten()).isEqualTo(1);
    }

    @Test
    void treatsRecreatedBlobAsChanged() {
        append("id\n1\n");
        runSync("*.csv").assertSucceeded();
        appendBlob.create(/* overwrite= */ true);
        append("id\n2\n3\n");
        runSync("*.csv")
                .assertFailed(3, ErrorCode.LOADED_FILE_CHANGED, "log.csv has changed since its rows were loaded");
        runSync(writeManifests(
                        formatAccountKeyConnection(proxy.getEndpoint()), "*.csv", "", "onFileChange: AppendAgain"))
                .assertSucceeded();
        assertThat(queryIds()).containsExactly("1", "2", "3");
    }

    @Test
    void skipsBlobRecreatedAfterChecksumVerification() {
        append("id\n1\n");
        runSync("*.csv").assertSucceeded();
        append("2\n");
        proxy.reset()
                .runOnceBefore(
                        request -> request.isDownload()
                                && request.headers().get("x-ms-range").endsWith("-6"),
                        () -> {
                            appendBlob.create(/* overwrite= */ true);
                            append("id\n7\n8\n9\n");
                        });
        assertThat(runSync("*.csv").assertSucceeded().warnings())
                .singleElement()
                .asString()
                .contains("changed while it was being read");
        assertThat(queryIds()).containsExactly("1");
    }

    @Test
    void treatsGrownBlockBlobAsChanged() {
        putBlob("a.csv", "id\n1");
        runSync("a.csv").assertSucceeded();
        putBlob("a.csv", "id\n1\n2\n");
        runSync("a.csv").assertFailed(3, ErrorCode.LOADED_FILE_CHANGED, "a.csv has changed");
    }
}
