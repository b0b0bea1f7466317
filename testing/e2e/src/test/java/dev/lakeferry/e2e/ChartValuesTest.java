package dev.lakeferry.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.ProjectPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The defaults and the validation of the chart's values. {@link ProductionValuesTest} installs them. */
class ChartValuesTest {
    static final Path VALUES_DIRECTORY = ProjectPaths.getRoot().resolve("testing/e2e/src/test/resources/values");

    private static final Path CHART = ProjectPaths.getRoot().resolve("charts/lakeferry");

    private static Command createRenderCommand(Path chart, String values) {
        return Command.ofTool("helm", "template", "lakeferry", chart.toString(), "--kube-version=1.34")
                .addArguments("--set=crds.install=false," + values);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            worker.resources.requests.memory=0.6Gi     | requests.memory (0.6Gi) exceeds worker.resources.limits.memory (512Mi)
            worker.caBundle=ca.pem                     | worker.caBundle contains no PEM certificate
            worker.caBundle=-----BEGIN PRIVATE KEY     | worker.caBundle contains a private key
            worker.scratchVolume.hostPath.path=/data   | properties 'hostPath' not allowed
            operator.env[0].name=LAKEFERRY_SETTINGS    | operator.env sets LAKEFERRY_SETTINGS, which is reserved
            networkPolicy.enabled=true,networkPolicy.worker.egress[0].ports[0].port=443 | applies to no namespace
            podDisruptionBudget.enabled=true,podDisruptionBudget.minAvailable=1,podDisruptionBudget.maxUnavailable=0 | sets both
            """)
    void rejectsInvalidValues(String values, String expectedError) {
        assertThat(createRenderCommand(CHART, values).run().err()).contains(expectedError);
    }

    @Test
    void acceptsValuesInDocs() {
        String values = Pattern.compile("(?s)```yaml\n(.*?)```")
                .matcher(ProjectPaths.readFile("docs/chart.md"))
                .results()
                .map(block -> block.group(1))
                .collect(joining());

        assertThat(createRenderCommand(CHART, "operator.replicas=2")
                        .addArguments("--values=-")
                        .withInput(values)
                        .runForOutput())
                .contains("managed-csi", "namespace: \"finance\"");
    }

    @Test
    void bindsRolesToExistingServiceAccount() {
        assertThat(createRenderCommand(CHART, "serviceAccount.create=false,serviceAccount.name=existing")
                        .runForOutput())
                .doesNotContain("\nkind: ServiceAccount")
                .contains("serviceAccountName: \"existing\"", "{kind: ServiceAccount, name: \"existing\"");
    }

    @Test
    void overridesCommonLabelWithoutDuplicateKey() {
        String values =
                "metrics.alerts.enabled=true,commonLabels.release=common,metrics.alerts.labels.release=prometheus";

        assertThat(createRenderCommand(CHART, values)
                        .addArguments("--show-only=templates/alerts.yaml")
                        .runForOutput())
                .contains("release: prometheus")
                .doesNotContain("release: common");
    }

    /** {@code helm upgrade --reuse-values} replaces the chart's defaults with those of the installed release. */
    @Test
    void rendersWithDefaultsOfReleasedChart(@TempDir Path tempDirectory) throws IOException {
        Command.of("cp", "-r", CHART.toString(), tempDirectory.toString()).runForOutput();
        Path chart = tempDirectory.resolve("lakeferry");
        Files.copy(
                VALUES_DIRECTORY.resolve("released.yaml"),
                chart.resolve("values.yaml"),
                StandardCopyOption.REPLACE_EXISTING);

        assertThat(createRenderCommand(chart, "networkPolicy.enabled=true,podDisruptionBudget.enabled=true")
                        .runForOutput())
                .contains("\nkind: ServiceAccount", "maxUnavailable: 1", "\"port\":6443")
                .doesNotContain("<no value>", "<nil>");
        assertThat(createRenderCommand(chart, "metrics.alerts.enabled=true")
                        .run()
                        .err())
                .contains("--reset-then-reuse-values");
    }
}
