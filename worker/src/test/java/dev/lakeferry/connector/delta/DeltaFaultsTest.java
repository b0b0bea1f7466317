package dev.lakeferry.connector.delta;

import static dev.lakeferry.io.context.TestWorkerContext.WORKER_CONTEXT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.engine.LoadFixtures;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.StagedFile;
import dev.lakeferry.io.storage.StoredObject;
import dev.lakeferry.io.storage.Upload;
import dev.lakeferry.io.storage.azure.ObjectStoreFixtures;
import dev.lakeferry.io.storage.local.LocalStore;
import dev.lakeferry.protocol.RunIdentity;
import dev.lakeferry.protocol.StreamReport;
import dev.lakeferry.spi.destination.Destination;
import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.TestDirectory;
import dev.lakeferry.testkit.azure.FakeDataLakeServer;
import dev.lakeferry.testkit.azure.Fault;
import dev.lakeferry.testkit.azure.FaultProxy;
import dev.lakeferry.testkit.azure.Request;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests commits to a Delta table in Azurite with injected network faults. */
@IntegrationTest
class DeltaFaultsTest extends DeltaDestinationTestBase {
    private final FaultProxy proxy = FaultProxy.to(Azurite.getShared());

    @BeforeEach
    void useAzurite() {
        lake = DeltaTableFixture.createInAzurite(tempDirectory);
    }

    @AfterEach
    void stopProxy() {
        proxy.close();
    }

    private StreamReport load(ObjectStore store, SyncSpec.Mode mode) {
        try (Destination table = lake.openDestination(store)) {
            return LoadFixtures.runLoad(
                    new LocalStore(tempDirectory.resolve("in"), "in", tempDirectory, WORKER_CONTEXT.executor()),
                    table,
                    mode,
                    RunIdentity.forCommandLine());
        }
    }

    private static boolean isCommitRequest(Request request) {
        return request.getBlobName().endsWith(".json")
                && "blocklist".equals(request.query().get("comp"));
    }

    @Test
    void loadsOnceWhenCommitResponseIsLost() {
        putFile("a.csv", "id\n1\n");
        proxy.injectTimes(1, DeltaFaultsTest::isCommitRequest, Fault.dropResponse());
        assertThat(load(lake.openStoreAt(proxy.getEndpoint()), SyncSpec.Mode.APPEND)
                        .rowsWritten())
                .isEqualTo(1);
        assertThat(proxy.getInjectedFaultCount()).isEqualTo(1);

        putFile("b.csv", "id\n2\n");
        proxy.injectAlways(DeltaFaultsTest::isCommitRequest, Fault.dropResponse());
        assertThatThrownBy(() -> load(lake.openStoreAt(proxy.getEndpoint()), SyncSpec.Mode.APPEND))
                .isInstanceOf(Failure.Transient.class);
        assertThat(load(lake.openStore(), SyncSpec.Mode.APPEND).rowsWritten()).isZero();
        assertThat(lake.runSparkSql("SELECT id FROM $t ORDER BY id")).containsExactly("1", "2");
    }

    @Test
    void ignoresLedgerRecordWithoutDeltaCommit() {
        putFile("a.csv", "id\n1\n");
        load(lake.openStore(), SyncSpec.Mode.APPEND);
        putFile("b.csv", "id\n2\n");
        proxy.injectAlways(DeltaFaultsTest::isCommitRequest, Fault.disconnectBeforeForwarding());
        assertThatThrownBy(() -> load(lake.openStoreAt(proxy.getEndpoint()), SyncSpec.Mode.APPEND))
                .isInstanceOf(Failure.Transient.class);
        assertThat(load(lake.openStore(), SyncSpec.Mode.APPEND).rowsWritten()).isEqualTo(1);
        assertThat(lake.runSparkSql("SELECT id FROM $t ORDER BY id")).containsExactly("1", "2");
    }

    /** Kernel reads the log in batches of 1,024 actions, so it has begun to write when the read fails. */
    @Test
    void doesNotPublishIncompleteCheckpoint() {
        for (int i = 0; i <= 10; i++) {
            putFile(i + ".csv", "id\n" + i + "\n");
            AtomicBoolean checkpointing = new AtomicBoolean();
            ObjectStore interceptedStore = LoadFixtures.interceptStoreCalls(
                    "startUpload",
                    lake.openStore(),
                    path -> checkpointing.compareAndSet(false, path.toString().contains(".checkpoint.")));
            load(
                    LoadFixtures.interceptStoreCalls("read", interceptedStore, file -> {
                        if (checkpointing.get() && ((StoredObject) file).path().endsWith("03.json")) {
                            throw new Failure.Transient(ErrorCode.TRANSIENT_ERROR, "cut");
                        }
                    }),
                    SyncSpec.Mode.APPEND);
            assertThat(checkpointing.get()).isEqualTo(i == 10);
        }
        assertThat(lake.resolvePath("t/_delta_log").toFile().listFiles(File::isFile))
                .hasSize(11);
    }

    @Test
    void mergesOnHierarchicalAccount() {
        try (FakeDataLakeServer hierarchical = FakeDataLakeServer.start(Azurite.getShared())) {
            for (int i = 0; i <= 11; i++) {
                putFile(i + ".csv", "id,v\n%d,%d\n".formatted(i % 2, i));
                load(lake.openStoreAt(hierarchical.getEndpoint()), SyncSpec.Mode.MERGE);
            }
            assertThat(hierarchical.getRequests()).anyMatch(Request::isDataLake);
        }
        assertThat(lake.runSparkSql("SELECT id, v FROM $t ORDER BY id")).containsExactly("0|10", "1|11");
    }

    /** Put Block and Put Block List both fail on a file that was written through the Data Lake API. */
    @ParameterizedTest
    @ValueSource(strings = {"block", "blocklist"})
    void retriesCommitAfterLosingRaceToDataLakeWriter(String operation) {
        try (FakeDataLakeServer hierarchical = FakeDataLakeServer.start(Azurite.getShared());
                FaultProxy raceProxy = FaultProxy.to(hierarchical.getEndpoint())) {
            ObjectStore blobStore = ObjectStoreFixtures.openBlobStore(raceProxy.getEndpoint(), lake.getBasePath());
            putFile("a.csv", "id\n1\n");
            load(blobStore, SyncSpec.Mode.APPEND);
            putFile("b.csv", "id\n2\n");
            String commitPath = "t/_delta_log/00000000000000000001.json";
            raceProxy.runOnceBefore(
                    request -> request.getBlobName().equals(commitPath)
                            && operation.equals(request.query().get("comp")),
                    () -> writeEmptyCommit(lake.openStoreAt(hierarchical.getEndpoint()), commitPath));

            assertThat(load(blobStore, SyncSpec.Mode.APPEND).rowsWritten()).isEqualTo(1);
        }
        assertThat(lake.readActions("commitInfo")).hasSize(3);
        assertThat(lake.readActions("add")).hasSize(2);
    }

    private static void writeEmptyCommit(ObjectStore store, String path) {
        try (Upload upload = store.startUpload(path, "work/")) {
            upload.write("{\"commitInfo\":{\"timestamp\":1,\"operation\":\"WRITE\"}}\n".getBytes(UTF_8));
            assertThat(store.publish(upload.finish())).isEqualTo(ObjectStore.PublishResult.DONE);
        }
    }

    @Test
    void deletesOrphanedStagedFilesAfterOneDay() throws IOException {
        lake = DeltaTableFixture.createLocal(tempDirectory);
        putFile("a.csv", "id\n1\n");
        load(lake.openStore(), SyncSpec.Mode.APPEND);
        TestDirectory stagingDirectory = new TestDirectory(lake.resolvePath("t/_lakeferry/work"));
        Files.setLastModifiedTime(
                stagingDirectory.write("dead", ""), FileTime.from(Instant.now().minus(Duration.ofHours(25))));
        stagingDirectory.write("live", "");
        putFile("b.csv", "id\n2\n");

        load(lake.openStore(), SyncSpec.Mode.APPEND);

        assertThat(stagingDirectory.path().toFile().list()).containsExactly("live");
    }

    @Test
    void publishesDataFilesOnlyAfterAllAreWritten() {
        putFile("a.csv", "id,p\n1,a\n");
        runSync("Append", "", "partitionBy: [p]", "").assertSucceeded();
        putFile("b.csv", IntStream.range(0, 40).mapToObj(i -> i + ",p" + i).collect(joining("\n", "id,p\n", "")));
        List<String> steps = new CopyOnWriteArrayList<>();
        ObjectStore interceptedStore =
                LoadFixtures.interceptStoreCalls("startUpload", lake.openStore(), path -> steps.add("write " + path));

        load(
                LoadFixtures.interceptStoreCalls(
                        "publish", interceptedStore, file -> steps.add("show " + ((StagedFile) file).path())),
                SyncSpec.Mode.APPEND);

        assertThat(steps.stream()
                        .filter(step -> step.endsWith(".snappy.parquet") && step.contains("p=p"))
                        .map(step -> step.substring(0, 4)))
                .hasSize(80)
                .isSortedAccordingTo(Comparator.reverseOrder());
    }
}
