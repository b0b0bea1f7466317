package dev.lakeferry.connector.file.destination;

import static dev.lakeferry.io.context.TestWorkerContext.WORKER_CONTEXT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.common.path.FileNameTemplate;
import dev.lakeferry.engine.LoadFixtures;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.StoredObject;
import dev.lakeferry.io.storage.azure.ObjectStoreFixtures;
import dev.lakeferry.io.storage.local.LocalStore;
import dev.lakeferry.protocol.RunIdentity;
import dev.lakeferry.protocol.StreamReport;
import dev.lakeferry.spi.destination.Destination;
import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.NightlyTest;
import dev.lakeferry.testkit.TestDirectory;
import dev.lakeferry.testkit.azure.FakeDataLakeServer;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Injects a crash or a concurrent writer at each call that a load makes to its object store. */
@IntegrationTest
class CommitProtocolTest {
    enum StoreType {
        LOCAL,
        BLOB,
        DATA_LAKE
    }

    @AutoClose
    private final FakeDataLakeServer dataLake = FakeDataLakeServer.start(Azurite.getShared());

    @TempDir
    Path tempDirectory;

    private ObjectStore store;
    private String prefix = "";

    private void openStore(StoreType kind) {
        Azurite azurite = Azurite.getShared();
        store = kind == StoreType.LOCAL
                ? new LocalStore(tempDirectory.resolve("out"), "out", tempDirectory, WORKER_CONTEXT.executor())
                        .createRootDirectory()
                : ObjectStoreFixtures.openStore(
                        kind == StoreType.BLOB ? azurite.getEndpoint() : dataLake.getEndpoint(),
                        azurite.createContainer());
    }

    private void putFile(String name, int... ids) {
        new TestDirectory(tempDirectory)
                .write(
                        prefix + "in/" + name,
                        Arrays.stream(ids).mapToObj(Integer::toString).collect(joining("\n", "id\n", "\n")));
    }

    /** Writes a file for each row. */
    private StreamReport load(ObjectStore objectStore, SyncSpec.Mode mode, RunIdentity trigger) {
        OutputDirectory output = new OutputDirectory(
                objectStore,
                prefix,
                FileNameTemplate.parse("{table_name}/{file_id}"),
                LoadFixtures.createOutputFormat(Map.of("format", "csv", "csv", Map.of("header", false))),
                1);
        try (Destination table = new FilesDestination(
                output, new FileNameTemplate.TableInfo(null, "t", "s", "csv"), List.of(), WORKER_CONTEXT)) {
            return LoadFixtures.runLoad(
                    new LocalStore(
                            tempDirectory.resolve(prefix + "in"), "in", tempDirectory, WORKER_CONTEXT.executor()),
                    table,
                    mode,
                    trigger);
        }
    }

    private StreamReport load(ObjectStore objectStore, SyncSpec.Mode mode) {
        return load(objectStore, mode, RunIdentity.forCommandLine());
    }

    private List<StoredObject> listObjects(String subdirectory) {
        List<StoredObject> all = new ArrayList<>();
        store.list(prefix + subdirectory, Integer.MAX_VALUE).forEachRemaining(all::addAll);
        return all;
    }

    /** Returns the content of each visible data file. */
    private List<String> readPublishedFiles() {
        return listObjects("t/").stream()
                .map(file -> {
                    byte[] bytes = new byte[(int) file.size()];
                    store.read(file, 0, bytes, bytes.length);
                    return new String(bytes, UTF_8);
                })
                .sorted()
                .toList();
    }

    /** Runs the action before each call, with the name of the method and its first argument. */
    private ObjectStore interceptStoreCalls(Consumer<String> action) {
        return interceptStoreCalls(store, action);
    }

    private ObjectStore interceptStoreCalls(ObjectStore delegate, Consumer<String> action) {
        return (ObjectStore) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {ObjectStore.class}, (_, method, arguments) -> {
                    if (arguments != null && !method.getName().equals("read")) {
                        action.accept(method.getName() + " " + arguments[0]);
                    }
                    try {
                        return method.invoke(delegate, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    /**
     * Loads row 1, then adds rows 2 and 3 to the source (Append) or substitutes them for row 1 (Replace). Returns the
     * file contents expected after the next load.
     */
    private List<String> prepareTable(SyncSpec.Mode mode, int step) {
        prefix = mode + "-" + step + "/";
        putFile("a.csv", 1);
        load(store, mode);
        putFile(mode == SyncSpec.Mode.APPEND ? "b.csv" : "a.csv", 2, 3);
        return mode == SyncSpec.Mode.APPEND ? List.of("1\n", "2\n", "3\n") : List.of("2\n", "3\n");
    }

    @ParameterizedTest
    @EnumSource
    void recoversFromCrashAtAnyStep(StoreType kind) {
        openStore(kind);
        for (SyncSpec.Mode mode : List.of(SyncSpec.Mode.APPEND, SyncSpec.Mode.REPLACE)) {
            boolean crashed = true;
            int step = 0;
            while (crashed) {
                List<String> expected = prepareTable(mode, ++step);
                RunIdentity trigger = RunIdentity.forCommandLine();
                AtomicInteger remainingCalls = new AtomicInteger(step);
                // Every later call fails too, so the crashed worker cannot clean up.
                crashed = catchThrowable(() -> load(
                                interceptStoreCalls(_ -> assertThat(remainingCalls.decrementAndGet())
                                        .isPositive()),
                                mode,
                                trigger))
                        != null;
                assertThat(readPublishedFiles())
                        .as("%s, step %d", mode, step)
                        .isSubsetOf("1\n", "2\n", "3\n")
                        .doesNotHaveDuplicates()
                        .matches(rows -> rows.contains("1\n") || rows.equals(expected));
                load(store, mode, trigger);
                assertThat(readPublishedFiles()).as("%s, step %d", mode, step).isEqualTo(expected);
            }
            assertThat(step).isGreaterThan(12);
        }
    }

    @ParameterizedTest
    @EnumSource
    void addsNoDuplicatesWhenStaleWorkerResumes(StoreType kind) {
        openStore(kind);
        assertStaleWorkerAddsNoDuplicates(store);
    }

    @Test
    void retriesAfterLosingCommitRaceToDataLakeWorker() {
        openStore(StoreType.DATA_LAKE);
        List<String> expected = prepareTable(SyncSpec.Mode.APPEND, 0);
        String container = store.getRoot().split("/", -1)[1];
        AtomicBoolean hasRaced = new AtomicBoolean();

        load(
                interceptStoreCalls(ObjectStoreFixtures.openBlobStore(dataLake.getEndpoint(), container), call -> {
                    if (call.matches("startUpload .*/_lakeferry/.*") && !hasRaced.getAndSet(true)) {
                        load(store, SyncSpec.Mode.APPEND);
                    }
                }),
                SyncSpec.Mode.APPEND);

        assertThat(hasRaced).isTrue();
        assertThat(readPublishedFiles()).isEqualTo(expected);
    }

    /** Workers with different credentials or networks can use different services of one account. */
    @NightlyTest
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void addsNoDuplicatesWhenStaleWorkerUsesOtherService(boolean staleWorkerUsesBlobService) {
        String container = Azurite.getShared().createContainer();
        ObjectStore blobStore = ObjectStoreFixtures.openBlobStore(dataLake.getEndpoint(), container);
        ObjectStore dataLakeStore = ObjectStoreFixtures.openStore(dataLake.getEndpoint(), container);
        store = staleWorkerUsesBlobService ? dataLakeStore : blobStore;
        assertStaleWorkerAddsNoDuplicates(staleWorkerUsesBlobService ? blobStore : dataLakeStore);
    }

    private void assertStaleWorkerAddsNoDuplicates(ObjectStore staleWorkerStore) {
        AtomicBoolean wasPaused = new AtomicBoolean(true);
        for (int step = 1; wasPaused.getAndSet(false); step++) {
            prepareTable(SyncSpec.Mode.APPEND, step);
            AtomicInteger remainingCalls = new AtomicInteger(step);
            load(
                    interceptStoreCalls(staleWorkerStore, _ -> {
                        if (remainingCalls.decrementAndGet() == 0) {
                            wasPaused.set(true);
                            load(store, SyncSpec.Mode.APPEND);
                            putFile("c.csv", 4);
                            load(store, SyncSpec.Mode.REPLACE);
                        }
                    }),
                    SyncSpec.Mode.APPEND);
            assertThat(readPublishedFiles())
                    .as("step %d", step)
                    .isEqualTo(List.of("1\n", "2\n", "3\n", "4\n").subList(0, wasPaused.get() ? 4 : 3));
            assertThat(listObjects("_lakeferry/t/work/")).as("step %d", step).isEmpty();
        }
    }

    @Test
    void abortsRecordWithLostStagedFilesAndReloads() {
        openStore(StoreType.LOCAL);
        List<String> expected = prepareTable(SyncSpec.Mode.APPEND, 0);
        AtomicInteger published = new AtomicInteger();
        assertThatThrownBy(() -> load(
                interceptStoreCalls(call -> {
                    published.addAndGet(call.matches("publish .*/t/\\w+\\.csv.*") ? 1 : 0);
                    assertThat(published.get()).isLessThan(2);
                }),
                SyncSpec.Mode.APPEND));
        assertThat(readPublishedFiles()).containsExactly("1\n", "2\n");
        listObjects("_lakeferry/t/work/").forEach(file -> store.delete(file.path()));
        assertThat(load(store, SyncSpec.Mode.APPEND).rowsWritten()).isEqualTo(2);
        assertThat(readPublishedFiles()).isEqualTo(expected);
    }

    @Test
    void rejectsCommitOfSupersededRun() {
        openStore(StoreType.LOCAL);
        putFile("a.csv", 1);
        load(store, SyncSpec.Mode.REPLACE, new RunIdentity("uid", 2, "new", null, null));
        assertThatThrownBy(() -> load(store, SyncSpec.Mode.REPLACE, new RunIdentity("uid", 1, "old", null, null)))
                .hasMessageContaining("a later run");
    }

    @Test
    void readsFromSnapshotAndRetainsRecords() {
        openStore(StoreType.LOCAL);
        for (int run = 1; run <= 65; run++) {
            putFile(run + ".csv", run);
            assertThat(load(store, SyncSpec.Mode.APPEND).rowsWritten()).isEqualTo(1);
        }
        assertThat(listObjects("_lakeferry/t/log/")).hasSize(2 * 65);
        assertThat(listObjects("_lakeferry/t/snapshots/"))
                .extracting(StoredObject::path)
                .containsExactly(
                        "_lakeferry/t/snapshots/000000000040.jsonl", "_lakeferry/t/snapshots/000000000060.jsonl");
        List<String> calls = new ArrayList<>();
        assertThat(load(interceptStoreCalls(calls::add), SyncSpec.Mode.APPEND).filesSkipped())
                .isEqualTo(65);
        assertThat(calls).containsExactly("list _lakeferry/t/snapshots/", "list _lakeferry/t/log/0000000003/");
        load(store, SyncSpec.Mode.REPLACE);
        assertThat(readPublishedFiles()).hasSize(65).doesNotHaveDuplicates();
    }

    @Test
    void rejectsCorruptMissingOrNewerRecord() throws IOException {
        openStore(StoreType.LOCAL);
        for (int run = 1; run <= 2; run++) {
            putFile(run + ".csv", run);
            load(store, SyncSpec.Mode.APPEND);
        }
        Path first = tempDirectory.resolve("out/_lakeferry/t/log/0000000000/000000000001.commit.jsonl");
        Files.writeString(
                first, Files.readString(first).replace("\"formatVersion\":2", "\"formatVersion\":3,\"more\":1"));
        assertThatThrownBy(() -> load(store, SyncSpec.Mode.APPEND)).hasMessageContaining("a newer Lakeferry wrote");
        Files.writeString(first, "{");
        assertThatThrownBy(() -> load(store, SyncSpec.Mode.APPEND)).hasMessageContaining("corrupt or missing");
        Files.delete(first);
        assertThatThrownBy(() -> load(store, SyncSpec.Mode.APPEND)).hasMessageContaining("corrupt or missing");
    }
}
