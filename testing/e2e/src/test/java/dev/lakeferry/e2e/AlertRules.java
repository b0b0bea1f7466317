package dev.lakeferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.ProjectPaths;
import dev.lakeferry.testkit.TestDirectory;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import tools.jackson.databind.JsonNode;

/** The rule file that the chart renders. */
record AlertRules(JsonNode ruleFile) {
    /** Renders the rules with {@code values}, each of which has the syntax of Helm's {@code --set}. */
    static AlertRules render(String... values) {
        String manifest = Command.ofTool(
                        "helm",
                        "template",
                        "lakeferry",
                        "charts/lakeferry",
                        "--kube-version=1.34",
                        "--show-only=templates/alerts.yaml",
                        "--set=metrics.alerts.enabled=true," + String.join(",", values))
                .withWorkingDirectory(ProjectPaths.getRoot())
                .runForOutput();
        return new AlertRules(new KubernetesSerialization()
                .unmarshal(manifest, JsonNode.class)
                .get("spec"));
    }

    static String readScenarios() {
        return ProjectPaths.readFile("testing/e2e/src/test/resources/alerts-test.yaml");
    }

    /** Runs {@code promtool test rules} on {@code testFile}, which refers to these rules as {@code rules.yaml}. */
    void assertTestsPass(String testFile) {
        try (TestDirectory directory = TestDirectory.create("alerts")) {
            directory.write("rules.yaml", ruleFile.toString());
            directory.write("test.yaml", testFile);
            Command.Result result = Command.ofTool("promtool", "test", "rules", "test.yaml")
                    .withWorkingDirectory(directory.path())
                    .run();
            assertThat(result.exitStatus()).as(result.out() + result.err()).isZero();
        }
    }
}
