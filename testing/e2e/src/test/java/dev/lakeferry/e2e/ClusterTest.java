package dev.lakeferry.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lakeferry.api.connection.Connection;
import dev.lakeferry.api.stream.CursorStatus;
import dev.lakeferry.api.stream.Stream;
import dev.lakeferry.api.stream.StreamStatus;
import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.api.sync.SyncStatus;
import dev.lakeferry.protocol.RunOutcome;
import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.Gzip;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.azure.FakeEntraServer;
import dev.lakeferry.testkit.cluster.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The chart and the operator on a real API server, under the chart's own RBAC. */
@Order(1)
class ClusterTest {
    private static final String WRONG_KEY =
            Base64.getEncoder().encodeToString("a key of some other account".getBytes(UTF_8));
    private static final FakeEntraServer ENTRA = SharedCluster.ENTRA;

    private final Cluster cluster = SharedCluster.CLUSTER;
    private final Azurite azurite = Azurite.getShared();
    private final Postgres postgres = Postgres.getShared();

    @AfterAll
    static void assertNoCredentialLeaked() {
        Cluster running = SharedCluster.CLUSTER;
        String objects = running.createKubectlCommand(
                        "get", "lakeferry,jobs,pods,configmaps,events,deployments", "--all-namespaces", "-o", "yaml")
                .runForOutput();
        String logs = running.getPodRunner().readAllLogs();
        assertThat(objects).contains("plan.json");
        assertThat(logs).contains("Starting Job", "\"outcome\"").doesNotContain("is forbidden");
        for (String secret : List.of(
                Azurite.getShared().getAccountKey(), Postgres.getShared().getPassword(), WRONG_KEY)) {
            assertThat(objects + logs)
                    .doesNotContain(secret, Base64.getEncoder().encodeToString(secret.getBytes(UTF_8)));
        }
    }

    @Test
    void loadsBlobsOnceAcrossResourceRecreation() throws IOException {
        TestNamespace testNamespace = TestNamespace.create(cluster, "main-job");
        String manifests = """
                apiVersion: lakeferry.dev/v1alpha1
                kind: Stream
                metadata: {name: orders}
                spec:
                  connectionRef: {name: lake}
                  files: {path: "landing/orders/**/*.csv.gz"}
                ---
                apiVersion: lakeferry.dev/v1alpha1
                kind: Sync
                metadata: {name: orders}
                spec:
                  streams: [{name: orders}]
                  destination:
                    connectionRef: {name: warehouse}
                    table: {schema: public}
                  mode: Append
                  schedule: "*/5 * * * *"
                """ + Manifests.formatAzureConnection("lake", azurite)
                + Manifests.formatPostgresConnection("warehouse", postgres, testNamespace.database());
        azurite.upload(
                "landing",
                "orders/2027/a.csv.gz",
                Gzip.compress("id,zip,at\n1,007,2027-01-02T10:00:00+01:00\n2,01067,\n"));

        testNamespace
                .createKubectlCommand("apply", "-f", "-")
                .withInput(manifests)
                .runForOutput();
        testNamespace
                .createKubectlCommand(
                        "wait",
                        "--for=condition=Ready",
                        "--timeout=2m",
                        "sync/orders",
                        "stream/orders",
                        "connection/lake")
                .runForOutput();
        assertThat(testNamespace.query("SELECT * FROM public.orders ORDER BY id"))
                .containsExactly(
                        "1|007|2027-01-02 09:00:00+00|devstoreaccount1/landing/orders/2027/a.csv.gz",
                        "2|01067|null|devstoreaccount1/landing/orders/2027/a.csv.gz");
        SyncStatus status = testNamespace.getResource(Sync.class, "orders").getStatus();
        CursorStatus cursor = status.getStreamProgress("orders").cursor();
        assertThat(cursor)
                .extracting(CursorStatus::files, CursorStatus::lastFile)
                .containsExactly(1L, "orders/2027/a.csv.gz");
        assertThat(status.nextRunTime()).matches(".*[05]:00Z");
        assertThat(testNamespace.getResource(Stream.class, "orders").getStatus().syncs())
                .extracting(StreamStatus.SyncProgress::cursor)
                .containsExactly(cursor);
        testNamespace.awaitReachable("lake", "True");
        testNamespace.awaitReachable("warehouse", "True");
        assertThat(testNamespace
                        .getResource(Connection.class, "lake")
                        .getStatus()
                        .hierarchicalNamespace())
                .isFalse();
        assertThat(testNamespace.createKubectlCommand("get", "lfconn").runForOutput())
                .containsPattern(
                        "NAME +READY +REASON +REACHABLE +AUTH +AGE\nlake +True +Resolved +True +AccountKey +\\d");
        assertThat(testNamespace.createKubectlCommand("get", "lfsync").runForOutput())
                .containsPattern(
                        "NAME +READY +REASON +PHASE +ROWS +LAST SUCCESS +SCHEDULE +NEXT RUN +AGE\norders +True +Succeeded .* \\*/5 ");

        testNamespace
                .createKubectlCommand("delete", "-f", "-")
                .withInput(manifests)
                .runForOutput();
        azurite.upload("landing", "orders/b.csv.gz", Gzip.compress("id,zip,at\n3,x,\n"));
        testNamespace.apply(manifests);
        status = testNamespace.awaitSync("orders", current -> current.lastRun() != null);
        assertThat(status.getStreamProgress("orders").cursor().files()).isEqualTo(2);
        assertThat(testNamespace.query("SELECT id FROM orders ORDER BY id")).containsExactly("1", "2", "3");
    }

    @Test
    void exportsByCursorAndRefreshesOncePerAnnotation() {
        TestNamespace testNamespace = TestNamespace.create(cluster, "export");
        postgres.execute(testNamespace.database(), "CREATE TABLE t AS SELECT generate_series(1, 3) AS id");
        String stream = Manifests.formatStream("t", "warehouse", "table: {name: t}, cursor: {column: id, start: 2}");
        String sync = Manifests.formatResource(
                "Sync",
                "t",
                "streams: [{name: t}], mode: Append, destination: {connectionRef: {name: lake}, files: {path: %s/out, format: csv, targetFileSize: 1000}}"
                        .formatted(testNamespace.container()));
        Supplier<List<String>> files =
                () -> azurite.getOrCreateContainer(testNamespace.container()).listBlobsByHierarchy("out/t/").stream()
                        .map(blob -> azurite.getOrCreateContainer(testNamespace.container())
                                .getBlobClient(blob.getName())
                                .downloadContent()
                                .toString())
                        .toList();
        testNamespace.apply(Manifests.formatAzureConnection("lake", azurite)
                + Manifests.formatPostgresConnection("warehouse", postgres, testNamespace.database())
                + stream
                + sync);
        assertThat(testNamespace.awaitRun("t", 1).getStreamProgress("t").cursor())
                .isEqualTo(CursorStatus.ofColumn("id", "3"));
        assertThat(files.get()).containsExactly("id\n2\n3\n");

        postgres.execute(testNamespace.database(), "DELETE FROM t WHERE id = 2");
        String refreshing =
                sync.replace("{name: t}\n", "{name: t, annotations: {lakeferry.dev/full-refresh: $(once)}}\n");
        testNamespace.apply(refreshing);
        assertThat(testNamespace.awaitRun("t", 2).lastRun().rowsWritten()).isEqualTo(1);
        postgres.execute(testNamespace.database(), "INSERT INTO t VALUES (4)");
        testNamespace.createKubectlCommand("delete", "sync/t").runForOutput();
        testNamespace.apply(refreshing);
        testNamespace.awaitRun("t", 1);
        assertThat(files.get()).containsExactly("id\n3\n", "id\n4\n");
    }

    @Test
    void stallsOnRaggedRowUntilFileIsCorrected() {
        TestNamespace testNamespace = TestNamespace.create(cluster, "ragged");
        testNamespace.upload("a.csv", "k,v\n0,w\n");
        testNamespace.upload("b.csv", "k,v\n1, x \n2,y,z\n");
        testNamespace.apply(testNamespace.formatPipeline());
        SyncStatus status = testNamespace.awaitRun("t", 1);
        assertThat(status.conditions())
                .filteredOn(condition -> condition.status().equals("True"))
                .singleElement()
                .satisfies(stalled -> {
                    assertThat(List.of(stalled.type(), stalled.reason())).containsExactly("Stalled", "BadData");
                    assertThat(stalled.message()).contains("/b.csv, line 3");
                });
        assertThat(testNamespace.listExitCodes()).containsExactly(3);
        assertThat(testNamespace.query("SELECT k FROM t")).containsExactly("0");

        testNamespace.upload("b.csv", "k,v\n1, x \n2,y\n");
        testNamespace
                .createKubectlCommand("annotate", "sync/t", "lakeferry.dev/run=again")
                .runForOutput();
        assertThat(testNamespace.awaitRun("t", 2).lastRun())
                .extracting(
                        SyncStatus.FinishedRun::outcome,
                        SyncStatus.FinishedRun::filesLoaded,
                        SyncStatus.FinishedRun::rowsWritten)
                .containsExactly(RunOutcome.SUCCEEDED, 1L, 2L);
    }

    @Test
    void stallsOnWrongKeyUntilSecretIsCorrected() {
        TestNamespace testNamespace = TestNamespace.create(cluster, "wrong-key");
        testNamespace.upload("a.csv", "k\n1\n");
        testNamespace.apply(testNamespace.formatPipeline().replace(azurite.getAccountKey(), WRONG_KEY));
        assertThat(testNamespace.awaitRun("t", 1).lastRun().message()).contains("Check the account key");
        assertThat(testNamespace.listExitCodes()).containsExactly(2);
        assertThat(testNamespace.awaitReachable("lake", "False").message()).contains("Check the account key");

        testNamespace.apply(testNamespace.formatPipeline());
        assertThat(testNamespace.awaitRun("t", 2).phase()).isEqualTo("Succeeded");
        assertThat(testNamespace.query("SELECT k FROM t")).containsExactly("1");
        testNamespace.awaitReachable("lake", "True");
    }

    @Test
    void loadsWithWorkloadIdentityAfterFederation() {
        TestNamespace testNamespace = TestNamespace.create(cluster, "identity");
        Azurite secure = Azurite.getSharedSecure();
        secure.upload(testNamespace.container(), "a.csv", "k\n1\n".getBytes(UTF_8));
        String clientId = ENTRA.registerPrincipal().clientId();
        testNamespace.apply("""
                apiVersion: v1
                kind: ServiceAccount
                metadata:
                  name: reader
                  labels: {lakeferry.dev/allow: "true"}
                  annotations: {azure.workload.identity/client-id: "%s"}
                """.formatted(clientId)
                + testNamespace
                        .formatPipeline()
                        .replace(
                                Manifests.formatAzureConnection("lake", azurite),
                                Manifests.formatResource(
                                        "Connection",
                                        "lake",
                                        "azure: {accountName: %s, endpoint: '%s'}, serviceAccountName: reader"
                                                .formatted(secure.getAccountName(), secure.getEndpoint()))));
        assertThat(testNamespace.awaitRun("t", 1).lastRun().message())
                .contains("Give the identity a federated credential");
        assertThat(testNamespace.awaitReachable("lake", "False").message()).contains("federated credential");

        ENTRA.federate(clientId, testNamespace.namespace(), "reader");
        testNamespace
                .createKubectlCommand("annotate", "sync/t", "connection/lake", "lakeferry.dev/run=again")
                .runForOutput();
        assertThat(testNamespace.awaitRun("t", 2).phase()).isEqualTo("Succeeded");
        assertThat(testNamespace.query("SELECT k FROM t")).containsExactly("1");
        assertThat(testNamespace.awaitReachable("lake", "True").message()).contains("with DefaultCredential");
    }

    @Test
    void loadsEachRowOnceAfterWorkerIsKilled(@TempDir Path tempDirectory) throws IOException {
        TestNamespace testNamespace = TestNamespace.create(cluster, "killed");
        azurite.upload(
                testNamespace.container(),
                "a.csv",
                NumberedRows.write(tempDirectory.resolve("a.csv"), 1, 3_000_000, 10));
        testNamespace.apply(testNamespace.formatPipeline());
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(10))
                .until(() -> CopyProgressProbe.isCopyInProgress(postgres, testNamespace.database()));
        testNamespace.getWorkerProcess().destroyForcibly();

        assertThat(testNamespace.awaitRun("t", 1).lastRun().rowsWritten()).isEqualTo(3_000_000);
        assertThat(testNamespace.listExitCodes()).containsExactlyInAnyOrder(137, 0);
        assertThat(testNamespace.query("SELECT count(*), count(DISTINCT id) FROM t"))
                .containsExactly("3000000|3000000");
    }

    @Test
    void cancelsRunWhenSpecChanges() throws SQLException {
        TestNamespace testNamespace = TestNamespace.create(cluster, "superseded");
        testNamespace.upload("a.csv", "k\n1\n");
        postgres.execute(testNamespace.database(), "CREATE TABLE t (k bigint)");
        try (java.sql.Connection blocker = postgres.connect(testNamespace.database());
                Statement lock = blocker.createStatement()) {
            lock.execute("BEGIN; LOCK TABLE t");
            testNamespace.apply(testNamespace.formatPipeline());
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> !testNamespace
                            .query("SELECT 1 FROM pg_locks WHERE NOT granted")
                            .isEmpty());
            ProcessHandle supersededWorker = testNamespace.getWorkerProcess();
            testNamespace.apply(
                    Manifests.formatSync("t", "warehouse", "").replace("table: {}", "table: {schema: other}"));
            assertThat(testNamespace.awaitRun("t", 2).phase()).isEqualTo("Succeeded");
            assertThat(supersededWorker.isAlive()).isFalse();
        }
        assertThat(testNamespace.query("SELECT (SELECT count(*) FROM public.t), count(*) FROM other.t"))
                .containsExactly("0|1");
    }

    /** The report of 30 streams exceeds the termination message limit, so their cursors are read from the log. */
    @Test
    void mountsClaimForLocalSourceAndDuckDbWithManyStreams() throws IOException {
        TestNamespace testNamespace = TestNamespace.create(cluster, "claims");
        Path claim = cluster.getPodRunner().getClaimDirectory(testNamespace.namespace(), "data");
        Files.writeString(Files.createDirectories(claim.resolve("in")).resolve("a.csv"), "k\n1\n");
        List<String> streams = IntStream.range(0, 30).mapToObj(i -> "s" + i).toList();
        testNamespace.apply("""
                apiVersion: v1
                kind: PersistentVolumeClaim
                metadata: {name: data}
                spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
                """
                + Manifests.formatResource("Connection", "local", "local: {path: /in, claimName: data}")
                + Manifests.formatResource("Connection", "duck", "duckdb: {path: out/dw.duckdb, claimName: data}")
                + streams.stream()
                        .map(name -> Manifests.formatStream(name, "local", "files: {path: '*.csv'}"))
                        .collect(joining())
                + Manifests.formatSync("t", "duck", "")
                        .replace("{name: t}]", streams.stream().collect(joining("}, {name: ", "{name: ", "}]"))));
        testNamespace.awaitSync(
                "t", status -> status.conditions().toString().contains("lacks the label lakeferry.dev/allow"));

        testNamespace
                .createKubectlCommand("label", "pvc/data", "lakeferry.dev/allow=true")
                .runForOutput();
        SyncStatus status = testNamespace.awaitRun("t", 1);
        assertThat(status.lastRun().rowsWritten()).as(status.toString()).isEqualTo(30);
        assertThat(status.streams())
                .hasSize(30)
                .allSatisfy(stream -> assertThat(stream.cursor().lastFile()).isEqualTo("a.csv"));
        assertThat(claim.resolve("out/dw.duckdb")).exists();
        testNamespace.awaitReachable("local", "True");
        testNamespace.awaitReachable("duck", "True");
    }

    @Test
    void rejectsInvalidManifestsInApiServerOrStatus() throws IOException {
        TestNamespace testNamespace = TestNamespace.create(cluster, "invalid");
        List<InvalidManifest> rows = InvalidManifest.readAll();
        Command.Result apply = testNamespace
                .createKubectlCommand("apply", "-f", "-")
                .withInput(rows.stream().map(InvalidManifest::yaml).collect(joining()))
                .run();
        assertThat(apply.err())
                .contains(rows.stream()
                        .flatMap(row -> row.expectedApiServerMessage().stream())
                        .toList());
        List<String> expectedStatusMessages = rows.stream()
                .filter(row -> row.expectedApiServerMessage().isEmpty())
                .map(InvalidManifest::expectedValidateMessage)
                .toList();
        assertThat(apply.out().lines()).hasSameSizeAs(expectedStatusMessages);
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(testNamespace
                                .createKubectlCommand(
                                        "get",
                                        "lakeferry",
                                        "-o",
                                        "jsonpath={.items[*].status.conditions[?(@.type=='Stalled')].message}")
                                .runForOutput())
                        .contains(expectedStatusMessages));
    }

    @Test
    void aggregatesIntoBuiltInRoles() {
        BiFunction<String, String, Boolean> allows =
                (role, verb) -> cluster.getClient().rbac().clusterRoles().withName(role).get().getRules().stream()
                        .anyMatch(rule -> rule.getResources().contains("syncs")
                                && rule.getVerbs().contains(verb));
        await().until(() ->
                allows.apply("view", "list") && allows.apply("edit", "list") && allows.apply("admin", "create"));
        assertThat(allows.apply("view", "create")).isFalse();
    }
}
