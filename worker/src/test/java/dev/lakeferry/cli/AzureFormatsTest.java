package dev.lakeferry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.azure.storage.blob.specialized.AppendBlobClient;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.TestDirectory;
import dev.lakeferry.testkit.azure.Fault;
import dev.lakeferry.testkit.azure.Request;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.avro.file.CodecFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AzureFormatsTest extends AzureSourceTestBase {

    private long uploadParquet(int firstId) throws Exception {
        Path file = DuckDbFiles.writeParquet(
                tempDirectory.resolve("a.parquet"),
                "SELECT i + %d AS id, array_to_string([md5(i || '-' || j) FOR j IN range(10)], ',') AS filler FROM range(100000) r(i)"
                        .formatted(firstId),
                "COMPRESSION uncompressed");
        azurite.upload(container, "a.parquet", file);
        return Files.size(file);
    }

    private long getRequestedByteCount() {
        return proxy.getRequests().stream()
                .filter(Request::isDownload)
                .map(request -> request.headers().get("x-ms-range").split("[=-]", -1))
                .mapToLong(range -> Long.parseLong(range[2]) - Long.parseLong(range[1]) + 1)
                .sum();
    }

    private CliResult loadIds() {
        Path manifests = new TestDirectory(tempDirectory)
                .write(
                        "m.yaml",
                        formatAccountKeyConnection(proxy.getEndpoint())
                                + Manifests.formatPostgresConnection("target", postgres, database)
                                + Manifests.formatStream(
                                        "t",
                                        "lake",
                                        "files: {path: %s/a.parquet}, columns: [{name: id}], undeclaredColumns: Ignore"
                                                .formatted(container))
                                + Manifests.formatSync("t", "target", ""));
        return runSync(manifests);
    }

    @Test
    void downloadsAndChecksumsOnlyProjectedColumns() throws Exception {
        long size = uploadParquet(0);
        loadIds().assertSucceeded();
        assertThat(query("SELECT count(*), sum(id) FROM t")).containsExactly("100000|4999950000");
        assertThat(getRequestedByteCount()).isLessThan(size / 10);

        uploadParquet(0);
        assertThat(loadIds().assertSucceeded().filesSkipped()).isEqualTo(1);
        uploadParquet(1);
        loadIds().assertFailed(3, ErrorCode.LOADED_FILE_CHANGED, "a.parquet has changed");
    }

    @Test
    void loadsRowGroupLargerThanPrefetchWindowDespiteFaults() throws Exception {
        assertThat(uploadParquet(0)).isGreaterThan(30_000_000);
        proxy.injectRandomly(5, 1, Fault.truncateBody());
        runSync("*.parquet").assertSucceeded();
        assertThat(
                        query(
                                "SELECT count(*) FROM t WHERE strpos(filler, md5(id || '-0')) > 0 AND strpos(filler, md5(id || '-9')) > 0"))
                .containsExactly("100000");

        uploadParquet(0);
        assertThat(runSync("*.parquet").assertSucceeded().filesSkipped()).isEqualTo(1);
    }

    /** Appends {@code content} in three blocks that split records, and runs a load after each block. */
    private void appendAndLoad(String name, byte[] content, int firstEnd) {
        AppendBlobClient blob =
                azurite.getOrCreateContainer(container).getBlobClient(name).getAppendBlobClient();
        blob.create();
        int start = 0;
        for (int end : List.of(firstEnd, content.length - 9, content.length)) {
            blob.appendBlock(new ByteArrayInputStream(content, start, end - start), end - start);
            assertThat(runSync(name).assertSucceeded().rowsWritten()).isPositive();
            start = end;
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"PT1H.json", "a.jsonl"})
    void resumesJsonFromStoredOffset(String name) {
        appendAndLoad(
                name,
                IntStream.range(0, 30_000)
                        .mapToObj("{\"v\": %d, \"k\": 7}\r\n"::formatted)
                        .collect(joining())
                        .getBytes(UTF_8),
                300_005);
        assertThat(query("SELECT count(*), count(DISTINCT v) FROM t")).containsExactly("30000|30000");
    }

    @Test
    void resumesAvroFromStoredOffset() throws IOException {
        appendAndLoad(
                "a.avro",
                AvroFilesTest.encodeAvro(
                        "'int'",
                        CodecFactory.deflateCodec(1),
                        IntStream.range(0, 1000).mapToObj(Integer::toString).toList()),
                1000);
        assertThat(query("SELECT count(*), count(DISTINCT v) FROM t")).containsExactly("1000|1000");
    }
}
