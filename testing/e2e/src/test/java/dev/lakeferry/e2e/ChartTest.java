package dev.lakeferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.ProjectPaths;
import dev.lakeferry.testkit.TestDirectory;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Tests of the chart and the examples that need no cluster. */
class ChartTest {
    private static final Path CHART = ProjectPaths.getRoot().resolve("charts/lakeferry");

    static List<String> listReferencedMetrics() {
        String text = ProjectPaths.readFile("charts/lakeferry/templates/alerts.yaml")
                + ProjectPaths.readFile("charts/lakeferry/files/dashboard.json");
        return Pattern.compile("lakeferry_\\w+")
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .distinct()
                .toList();
    }

    private static Command.Result renderChart(String values) {
        return Command.ofTool(
                        "helm", "template", "lakeferry", CHART.toString(), "--kube-version", "1.34", "--set", values)
                .run();
    }

    @Test
    void rendersMonitoringResources() {
        List<JsonNode> objects = Pattern.compile("(?m)^---$")
                .splitAsStream(renderChart(
                                "metrics.serviceMonitor.enabled=true,metrics.alerts.enabled=true,metrics.alerts.labels.release=p,metrics.dashboard.enabled=true,crds.install=false")
                        .out())
                .filter(text -> text.contains("kind:"))
                .map(text -> new KubernetesSerialization().unmarshal(text, JsonNode.class))
                .toList();
        assertThat(objects)
                .extracting(object -> object.get("kind").asString())
                .contains("ServiceMonitor", "PrometheusRule", "ConfigMap")
                .doesNotContain("CustomResourceDefinition");
        assertThat(objects)
                .anyMatch(object ->
                        object.at("/metadata/labels/release").asString().equals("p")
                                && !object.at("/spec/groups/0/rules").isEmpty());
        assertThat(objects)
                .anyMatch(object -> object.at("/data/lakeferry.json").asString().contains("\"panels\""));
    }

    @Test
    void validatesSyncWithPodSettings(@TempDir Path tempDirectory) {
        String sync = Manifests.formatLocalConnection("in", tempDirectory)
                + Manifests.formatResource("Connection", "db", "duckdb: {path: a.duckdb}")
                + Manifests.formatStream("t", "in", "files: {path: '*'}")
                + Manifests.formatSync(
                        "t",
                        "db",
                        "parallelism: 2, pod: {resources: {requests: {cpu: 1}}, affinity: {podAffinity: {}}}");
        assertThat(Command.ofLakeferry(
                                "validate",
                                "-f",
                                new TestDirectory(tempDirectory)
                                        .write("m.yaml", sync)
                                        .toString())
                        .run()
                        .err())
                .contains("a DuckDB file has one writer");
    }

    @Test
    void rejectsUnknownValue() {
        assertThat(renderChart("maxConcurentRuns=1").err()).contains("maxConcurentRuns");
    }

    @Test
    void preservesReferencesInKustomizeOverlay(@TempDir Path tempDirectory) {
        String manifests = Command.ofTool("kubectl", "kustomize", "examples/kustomize/overlays/production")
                .withWorkingDirectory(ProjectPaths.getRoot())
                .runForOutput();
        assertThat(manifests).contains("name: prod-orders", "parallelism: 4");
        Command.ofLakeferry(
                        "validate",
                        "-f",
                        new TestDirectory(tempDirectory)
                                .write("all.yaml", manifests)
                                .toString())
                .runForOutput();
    }
}
