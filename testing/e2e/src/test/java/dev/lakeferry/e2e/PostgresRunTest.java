package dev.lakeferry.e2e;

import static dev.lakeferry.e2e.SharedCluster.CLUSTER;
import static dev.lakeferry.e2e.SharedCluster.ENTRA;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.sync.SyncStatus;
import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.NightlyTest;
import dev.lakeferry.testkit.Postgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

@NightlyTest
class PostgresRunTest {
    private final Postgres postgres = Postgres.getShared();

    @Test
    void usesWorkloadIdentityReportsLockAndCountsCommitsOfKilledPod() throws SQLException {
        TestNamespace testNamespace = TestNamespace.create(CLUSTER, "postgres-entra");
        String clientId = ENTRA.registerPrincipal().clientId();
        ENTRA.federate(clientId, testNamespace.namespace(), "loader");
        postgres.execute(testNamespace.database(), """
                CREATE ROLE entra_loader LOGIN PASSWORD '%s';
                CREATE TABLE second (k bigint);
                GRANT ALL ON SCHEMA public TO entra_loader;
                ALTER TABLE second OWNER TO entra_loader""".formatted(ENTRA.getPostgresToken(clientId)));
        testNamespace.upload("a.csv", "k\n1\n2\n");
        String files = "files: {path: %s/a.csv}".formatted(testNamespace.container());

        try (Connection blocker = postgres.connect(testNamespace.database());
                Statement statement = blocker.createStatement()) {
            statement.execute("SET application_name = 'migration'; BEGIN; LOCK TABLE second IN SHARE MODE");
            testNamespace.apply(
                    """
                    apiVersion: v1
                    kind: ServiceAccount
                    metadata:
                      name: loader
                      labels: {lakeferry.dev/allow: "true"}
                      annotations: {azure.workload.identity/client-id: "%s"}
                    """.formatted(clientId)
                            + Manifests.formatAzureConnection("lake", Azurite.getShared())
                            + Manifests.formatResource(
                                    "Connection",
                                    "warehouse",
                                    "postgres: {host: 127.0.0.1, port: %d, database: %s, sslMode: require, auth: Entra, username: entra_loader}, serviceAccountName: loader"
                                            .formatted(postgres.getPort(), testNamespace.database()))
                            + Manifests.formatStream("first", "lake", files)
                            + Manifests.formatStream("second", "lake", files)
                            + Manifests.formatResource(
                                    "Sync",
                                    "t",
                                    "streams: [{name: first}, {name: second}], mode: Append, destination: {connectionRef: {name: warehouse}, table: {}}"));
            testNamespace.awaitCondition("Reconciling", "on second, blocked by process");
            SyncStatus.BlockingCondition obstacle =
                    testNamespace.awaitSync("t", _ -> true).activeRun().obstacle();
            assertThat(obstacle.reason()).isEqualTo("WaitingForLock");
            assertThat(obstacle.message()).contains("application 'migration'");
            testNamespace.getWorkerProcess().destroyForcibly();
        }

        assertThat(testNamespace.awaitRun("t", 1).lastRun())
                .extracting(
                        SyncStatus.FinishedRun::message,
                        SyncStatus.FinishedRun::filesLoaded,
                        SyncStatus.FinishedRun::rowsWritten)
                .containsExactly(null, 2L, 4L);
        assertThat(testNamespace.listExitCodes()).containsExactlyInAnyOrder(137, 0);
        testNamespace.awaitReachable("warehouse", "True");
    }
}
