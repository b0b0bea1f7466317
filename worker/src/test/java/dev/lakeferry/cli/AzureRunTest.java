package dev.lakeferry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.azure.storage.blob.models.AccessTier;
import com.azure.storage.blob.models.BlobHttpHeaders;
import com.github.luben.zstd.Zstd;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.Gzip;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.azure.FakeDataLakeServer;
import dev.lakeferry.testkit.azure.Fault;
import dev.lakeferry.testkit.azure.Request;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;

class AzureRunTest extends AzureSourceTestBase {
    @Test
    void keepsLedgerAcrossCredentialsAndServices() {
        putBlob("in/a.csv", "id\n1\n");
        putBlob("in/b.txt", "id\n2\n");
        putBlob("in/x/c.csv", "id\n3\n");
        assertThat(runSync("in/*.csv").assertSucceeded().filesLoaded()).isEqualTo(1);

        azurite.getOrCreateContainer(container).getBlobClient("in/a.csv").setMetadata(Map.of("touched", "yes"));
        String byString = Manifests.formatConnection(
                "lake", "azure: {}", "connectionString: '%s'".formatted(azurite.getConnectionString()));
        assertThat(runSync(byString, "in/**/*.csv").assertSucceeded().filesLoaded())
                .isEqualTo(1);
        try (FakeDataLakeServer lake = FakeDataLakeServer.start(azurite)) {
            assertThat(runSync(formatAccountKeyConnection(lake.getEndpoint()), "in/**/*.csv")
                            .assertSucceeded()
                            .filesSkipped())
                    .isEqualTo(2);
            assertThat(lake.getRequests()).anyMatch(Request::isDataLake).noneMatch(Request::isDownload);
        }
        assertThat(query("SELECT id, _source_file FROM t ORDER BY id"))
                .containsExactly(
                        "1|devstoreaccount1/%s/in/a.csv".formatted(container),
                        "3|devstoreaccount1/%s/in/x/c.csv".formatted(container));
    }

    @Test
    void usesBlobServiceWhenHierarchicalNamespaceIsFalse() {
        putBlob("a.csv", "id\n1\n");
        try (FakeDataLakeServer lake = FakeDataLakeServer.start(azurite)) {
            String key = "account_key: '%s'".formatted(azurite.getAccountKey());
            runSync(formatAzureConnection(lake.getEndpoint(), "hierarchicalNamespace: false", key), "*.csv")
                    .assertSucceeded();
            assertThat(lake.getRequests()).isNotEmpty().noneMatch(Request::isDataLake);
        }
        assertThat(queryIds()).containsExactly("1");
    }

    @Test
    void distinguishesSamePathInTwoAccounts() {
        Azurite other = azurite.getSecondAccount();
        putBlob("a.csv", "id\n1\n");
        other.upload(container, "a.csv", "id\n2\n".getBytes(UTF_8));
        runSync("*.csv").assertSucceeded();
        runSync(Manifests.formatAzureConnection("lake", other), "*.csv").assertFailed(2, ErrorCode.SOURCE_CHANGED);
        runSync(writeManifests(
                        Manifests.formatAzureConnection("lake", other), "*.csv", "", "onSourceChange: LoadAsNew"))
                .assertSucceeded();
        assertThat(queryIds()).containsExactly("1", "2");
    }

    @Test
    void listsOnlyUnderTheFixedPrefixesAndLoadsEachFileOnce() {
        List.of("in/1.csv", "in/x/2.csv", "other/3.csv", "4.csv", "in/_temporary/5.csv")
                .forEach(path -> putBlob(path, "id\n" + path.replaceAll("\\D", "") + "\n"));
        putBlob("in/_SUCCESS", "");
        runSync("in/**|in/x/*.csv|4.csv|in/1.csv").assertSucceeded();
        assertThat(queryIds()).containsExactly("1", "2", "4");
        assertThat(proxy.getRequests())
                .filteredOn(Request::isListing)
                .isNotEmpty()
                .allSatisfy(request -> assertThat(request.query()).containsEntry("prefix", "in/"));
    }

    @Test
    void failsOnMissingFileAndWarnsOnUnmatchedGlob() {
        putBlob("in/a.csv", "id\n1\n");
        runSync("in")
                .assertFailed(
                        2, ErrorCode.PATH_NOT_FOUND, "there is no file devstoreaccount1/%s/in.".formatted(container));
        assertThat(runSync("out/*.csv").assertSucceeded().warnings())
                .singleElement()
                .asString()
                .endsWith("matches files.path");
    }

    @Test
    void appliesFileFiltersAndMinAge() {
        List.of("2027-1.csv", "2027-2.bak.csv", "old/2027-3.csv", "notes-4.csv")
                .forEach(path -> putBlob(path, "id\n" + path.replaceAll(".*-|\\D", "") + "\n"));
        String filters = "exclude: ['*.bak.csv', old], regex: '2027-\\d', modifiedAfter: 2020-01-01";
        assertThat(runSync(writeManifests(
                                formatAccountKeyConnection(proxy.getEndpoint()), "**", filters + ", minAge: 1h", ""))
                        .assertSucceeded()
                        .warnings())
                .singleElement()
                .asString()
                .endsWith("files.modifiedAfter and files.minAge");
        runSync(writeManifests(formatAccountKeyConnection(proxy.getEndpoint()), "**", filters, ""))
                .assertSucceeded();
        assertThat(queryIds()).containsExactly("1");
    }

    @Test
    void detectsCompressionFromMagicBytes() throws IOException {
        putBlob("plain.csv.gz", "id\n1\n");
        azurite.upload(container, "encoded.csv", Gzip.compress("id\n2\n"));
        azurite.getOrCreateContainer(container)
                .getBlobClient("encoded.csv")
                .setHttpHeaders(new BlobHttpHeaders().setContentEncoding("gzip"));
        azurite.upload(container, "members.csv.gz", ArrayUtils.addAll(Gzip.compress("id\n3\n"), Gzip.compress("4\n")));
        azurite.upload(container, "frames.CSV.zst", ArrayUtils.addAll(compressZstd("id\n5\n"), compressZstd("6\n")));
        azurite.upload(container, "zstd.csv.gz", compressZstd("id\n7\n"));
        runSync("*").assertSucceeded();
        assertThat(queryIds()).containsExactly("1", "2", "3", "4", "5", "6", "7");

        byte[] compressed = compressZstd(AppendContract.generateNumberedCsv("id", 100_000, ""));
        azurite.upload(container, "cut.csv.zst", ArrayUtils.subarray(compressed, 0, compressed.length - 9));
        runSync("*").assertFailed(3, ErrorCode.CORRUPT_FILE, "cut.csv.zst: the zstd data is corrupt");
        assertThat(queryIds()).hasSize(7);
    }

    private static byte[] compressZstd(String text) {
        return Zstd.compress(text.getBytes(UTF_8));
    }

    @Test
    void reportsArchivedBlobAfterLoadingEarlierFiles() {
        putBlob("a.csv", "id\n1\n");
        putBlob("b.csv", "id\n2\n");
        azurite.getOrCreateContainer(container).getBlobClient("b.csv").setAccessTier(AccessTier.ARCHIVE);
        runSync("*.csv").assertFailed(2, ErrorCode.INVALID_CONFIGURATION, "b.csv", "BlobArchived", "files.exclude");
        assertThat(queryIds()).containsExactly("1");
    }

    @Test
    void downloadsSmallFilesConcurrently() {
        IntStream.range(0, 100).forEach(id -> putBlob(id + ".csv", "id\n" + id + "\n"));
        proxy.withDelay(Duration.ofMillis(300));
        assertThat(runSync("*.csv").assertSucceeded().rowsWritten()).isEqualTo(100);
        assertThat(proxy.getPeakConcurrency()).isGreaterThan(20);
    }

    @Test
    void preservesRowsAndOrderDespiteTransientErrors() {
        IntStream.range(0, 150).forEach(id -> putBlob("%03d.csv".formatted(id), "id,text\n%d,small\n".formatted(id)));
        putBlob("large.csv", AppendContract.generateNumberedCsv("id,text", 500_000, ",\"two\nlines of text\""));
        String create = "DROP TABLE IF EXISTS t; CREATE TABLE t (position serial, id integer, text text)";
        String contents = "SELECT count(*), md5(string_agg(t::text, '' ORDER BY position)) FROM t";
        postgres.execute(database, create);
        runSync("*.csv").assertSucceeded();
        List<String> expected = query(contents);
        assertThat(query("SELECT count(*) FROM t WHERE id = position - 150 AND text = E'two\\nlines of text'"))
                .containsExactly("500000");

        postgres.execute(database, create);
        proxy.withPageSize(20)
                .injectRandomly(
                        5,
                        7,
                        Fault.reject(503, "ServerBusy"),
                        Fault.reject(500, "OperationTimedOut"),
                        Fault.reject(502, ""),
                        Fault.disconnectBeforeForwarding(),
                        Fault.dropResponse(),
                        Fault.truncateBody());
        runSync("*.csv").assertSucceeded();
        assertThat(proxy.getInjectedFaultCount()).isGreaterThan(20);
        assertThat(query(contents)).isEqualTo(expected);
    }
}
