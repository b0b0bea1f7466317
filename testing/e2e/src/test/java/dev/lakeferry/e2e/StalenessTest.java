package dev.lakeferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lakeferry.api.Condition;
import dev.lakeferry.api.stream.Stream;
import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.api.sync.SyncStatus;
import dev.lakeferry.common.Json;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.ProjectPaths;
import dev.lakeferry.testkit.cluster.Cluster;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Causes each kind of staleness on a real API server, and evaluates the chart's rules on the operator's metrics. */
@Order(3)
class StalenessTest {
    private static final String NAMESPACE = "stale";

    private final Cluster cluster = SharedCluster.CLUSTER;
    private final TestNamespace testNamespace = TestNamespace.create(cluster, NAMESPACE);
    private final long startEpochSeconds = Instant.now().getEpochSecond() - 1;

    /** The scenarios share one test, so that their Jobs run concurrently. */
    @Test
    void reportsEachScenarioInConditionsEventsAndAlerts() {
        testNamespace.upload("a.csv", "k\n1\n");
        try (Postgres failingServer = Postgres.start()) {
            testNamespace.apply(testNamespace.formatPipeline("maxStaleness: 1d")
                    + Manifests.formatPostgresConnection("failing", failingServer, "postgres")
                    + formatLoad("stopped", "*.csv", "warehouse", "maxStaleness: 3s")
                    + formatLoad("mistyped", "*.cvs", "warehouse", "")
                    + formatLoad("deleted", "*.csv", "warehouse", "runOnChange: false")
                    + formatLoad("nightly", "*.csv", "failing", "runOnChange: false, schedule: '@daily', retries: 0"));
            awaitCondition("deleted", "Ready", "Waiting");
            cluster.getClient()
                    .resources(Stream.class)
                    .inNamespace(NAMESPACE)
                    .withName("deleted")
                    .delete();
            testNamespace.awaitReachable("failing", "True");
        }
        testNamespace
                .createKubectlCommand("annotate", "sync/nightly", "lakeferry.dev/run=1")
                .runForOutput();

        awaitCondition("deleted", "Reconciling", "MissingReference");
        shortenGracePeriod("deleted");
        testNamespace.awaitSync(
                "deleted",
                status -> status.findCondition("Stalled").orElseThrow().hasStatus(true));
        assertThat(awaitCondition("mistyped", "Warnings", "NoFilesMatched").message())
                .contains("Stream 'mistyped': no file in");
        assertThat(testNamespace.awaitRun("stopped", 1).lastRowTime()).isNotNull();
        awaitCondition("stopped", "Fresh", "Stale");
        awaitCondition("t", "Fresh", "RowsWritten");
        testNamespace.awaitRun("t", 1);
        assertThat(testNamespace.awaitReachable("failing", "False").reason()).isEqualTo("Unreachable");
        await().untilAsserted(() ->
                assertThat(testNamespace.listEventReasons()).contains("MissingReference", "NoFilesMatched", "Stale"));

        // A retry of the nightly Sync can change its reason at any time.
        await().atMost(Duration.ofMinutes(1)).untilAsserted(this::assertAlertsAndDashboard);
        cluster.getClient().resources(Sync.class).inNamespace(NAMESPACE).delete();
    }

    private String formatLoad(String name, String glob, String destination, String syncFields) {
        return Manifests.formatStream(name, "lake", "files: {path: '%s/%s'}".formatted(testNamespace.container(), glob))
                + Manifests.formatSync(name, destination, syncFields);
    }

    private Condition awaitCondition(String sync, String type, String reason) {
        return testNamespace
                .awaitSync(
                        sync,
                        status -> status.findCondition(type)
                                .filter(condition -> condition.reason().equals(reason))
                                .isPresent())
                .findCondition(type)
                .orElseThrow();
    }

    /** Backdates the condition ResolvedRefs, so that the operator's timer ends the grace period in three seconds. */
    private void shortenGracePeriod(String sync) {
        SyncStatus status = testNamespace.getResource(Sync.class, sync).getStatus();
        assertThat(status.findCondition("Stalled").orElseThrow().status()).isEqualTo("False");
        String patch =
                "[{\"op\": \"replace\", \"path\": \"/status/conditions/%d/lastTransitionTime\", \"value\": \"%s\"}]"
                        .formatted(
                                status.conditions()
                                        .indexOf(status.findCondition("ResolvedRefs")
                                                .orElseThrow()),
                                Instant.now().minusSeconds(297).truncatedTo(ChronoUnit.SECONDS));
        cluster.getClient()
                .resources(Sync.class)
                .inNamespace(NAMESPACE)
                .withName(sync)
                .subresource("status")
                .patch(PatchContext.of(PatchType.JSON), patch);
    }

    /** Holds the exported values for two hours. LakeferrySyncLate is excluded, because the next run never starts. */
    private void assertAlertsAndDashboard() {
        String metrics = new OperatorPods(cluster).fetchMetrics();
        assertThat(MetricsScrape.listSignatures(metrics))
                .containsAll(MetricsScrape.listSignatures(AlertRules.readScenarios()));
        assertThat(ChartTest.listReferencedMetrics())
                .isNotEmpty()
                .allSatisfy(name -> assertThat(metrics).contains("\n" + name));
        String tableQuery = Json.read(ProjectPaths.readFile("charts/lakeferry/files/dashboard.json"), JsonNode.class)
                .get("panels")
                .valueStream()
                .filter(panel -> panel.get("type").asString().equals("table"))
                .findFirst()
                .orElseThrow()
                .at("/targets/0/expr")
                .asString()
                .replace("$namespace", NAMESPACE);
        AlertRules.render().assertTestsPass("""
                rule_files: [rules.yaml]
                tests:
                  - interval: 4m
                    input_series: %s
                    promql_expr_test:
                      - expr: count by (alertname, sync, connection) (ALERTS{alertstate="firing", namespace!="", alertname!="LakeferrySyncLate"})
                        eval_time: 2h
                        exp_samples:
                          - {labels: '{alertname="LakeferrySyncStalled", sync="deleted"}', value: 1}
                          - {labels: '{alertname="LakeferrySyncFailing", sync="nightly"}', value: 1}
                          - {labels: '{alertname="LakeferryNoFilesMatched", sync="mistyped"}', value: 1}
                          - {labels: '{alertname="LakeferrySyncStale", sync="stopped"}', value: 1}
                          - {labels: '{alertname="LakeferryConnectionUnreachable", connection="failing"}', value: 1}
                      - expr: 'sum by (sync, reason) (%s)'
                        eval_time: 2h
                        exp_samples:
                          - {labels: '{sync="deleted", reason="MissingReference"}', value: 1}
                          - {labels: '{sync="nightly", reason="RunFailed"}', value: 1}
                          - {labels: '{sync="mistyped", reason="NoFilesMatched"}', value: 1}
                          - {labels: '{sync="stopped", reason="Stale"}', value: 1}
                """.formatted(
                        MetricsScrape.parse(metrics, NAMESPACE).formatInputSeries(startEpochSeconds, 30), tableQuery));
    }
}
