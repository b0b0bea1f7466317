package dev.lakeferry.operator.connection;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lakeferry.api.ApiConstants;
import dev.lakeferry.api.connection.Connection;
import dev.lakeferry.api.connection.ConnectionStatus;
import dev.lakeferry.api.stream.Stream;
import dev.lakeferry.common.net.CaCertificates;
import dev.lakeferry.operator.MockClusterTestBase;
import dev.lakeferry.protocol.CheckReport;
import dev.lakeferry.protocol.RunOutcome;
import dev.lakeferry.testkit.Manifests;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;

class ConnectionReconcilerTest extends MockClusterTestBase {
    private static final CheckReport SUCCESS_REPORT =
            new CheckReport("lake", RunOutcome.SUCCEEDED, "SignedIn", "in", true);
    private static final CheckReport FAILURE_REPORT =
            new CheckReport("lake", RunOutcome.FAILED, "Misconfigured", "no", null);

    @Override
    public String getJobLabel() {
        return "lakeferry.dev/connection";
    }

    @Test
    void rechecksOnSecretOrAnnotationChangeAndKeepsOneJob() {
        createConnectionWithAccountKey();
        Job firstJob = awaitJob(1);
        awaitCondition("Ready True");
        awaitCondition("Reachable Unknown Checking");
        assertThat(firstJob.getSpec().getTemplate().getMetadata().getLabels())
                .doesNotContainKey("azure.workload.identity/use");
        assertThat(firstJob.getSpec().getTemplate().getSpec().getNodeSelector()).containsEntry("pool", "data");

        finishJob(firstJob, 0, SUCCESS_REPORT);
        awaitCondition("Reachable True SignedIn");
        assertThat(getStatus().hierarchicalNamespace()).isTrue();

        createStream();
        await().pollDelay(Duration.ofMillis(300))
                .until(() -> getStatus().check().ordinal() == 1);
        client.resource(buildSecret("lake", Map.of("account_key", "b3RoZXI=")).build())
                .update();
        finishJob(awaitJob(2), 2, FAILURE_REPORT);
        awaitCondition("Reachable False Misconfigured no");
        awaitCondition("Ready True");
        assertThat(getStatus().hierarchicalNamespace()).isNull();

        client.resources(Connection.class).withName("lake").edit(connection -> {
            connection.getMetadata().setAnnotations(Map.of(ApiConstants.RUN_ANNOTATION, "again"));
            return connection;
        });
        awaitJob(3);
        await().until(() -> listJobs().size() == 1);
    }

    @Test
    void rechecksUntriedCredentialWhenStreamIsCreated() {
        createConnectionWithAccountKey();
        finishJob(awaitJob(1), 0, new CheckReport("lake", RunOutcome.SUCCEEDED, CheckReport.UNTRIED, "answers", null));
        awaitCondition("Reachable True Untried");
        createStream();
        String name = awaitJob(2).getMetadata().getName();
        assertThat(await().until(() -> client.configMaps().withName(name).get(), Objects::nonNull)
                        .getData()
                        .toString())
                .contains("landing/team/*.csv")
                .doesNotContain(ACCOUNT_KEY);
    }

    @Test
    void retriesFailedCheckWithBackoff() {
        createConnectionWithAccountKey();
        finishJob(awaitJob(1), 2, FAILURE_REPORT);
        awaitCondition("Reachable False");
        assertThat(ConnectionCheckState.computeNextCheckTime(getStatus(), new RunEvidence(List.of())))
                .contains(Instant.parse("2027-01-04T10:06:00Z"));

        operator.stop();
        currentTime.set(Instant.parse("2027-01-04T10:21:00Z"));
        startOperator();
        Job secondJob = awaitJob(2);
        awaitCondition("Reachable False");
        finishJob(secondJob, 137, null);
        awaitCondition("Reachable False CheckFailed the worker ended with status 137");
        assertThat(ConnectionCheckState.computeNextCheckTime(getStatus(), new RunEvidence(List.of())))
                .contains(Instant.parse("2027-01-04T10:41:00Z"));
    }

    @Test
    void cancelsCheckWhenSecretIsDeleted() {
        createConnectionWithAccountKey();
        awaitJob(1);
        client.secrets().withName("lake").delete();
        awaitCondition("Reachable Unknown NotChecked");
        await().until(() -> listJobs().isEmpty());
        client.resource(buildSecret("lake", Map.of("account_key", ACCOUNT_KEY)).build())
                .create();
        awaitJob(2);
    }

    @Test
    void requiresServiceAccountAndAllowedHostForDefaultCredential() {
        replaceConnection("azure: {accountName: acme}");
        awaitCondition(
                "Stalled True Misconfigured set spec.secretRef to a Secret with credentials, or spec.serviceAccountName");
        createAllowedServiceAccount("reader");
        replaceConnection("azure: {accountName: acme, endpoint: acme.example.test}, serviceAccountName: reader");
        awaitCondition("Stalled True Misconfigured the token of DefaultCredential goes only to Azure storage hosts");
        assertThat(listJobs()).isEmpty();

        replaceConnection("azure: {accountName: acme, endpoint: acme.stack.example.test}, serviceAccountName: reader");
        assertThat(awaitJob(1)
                        .getSpec()
                        .getTemplate()
                        .getSpec()
                        .getContainers()
                        .getFirst()
                        .getArgs())
                .contains("--token-host=*.stack.example.test", "--verbose");
        assertThat(getStatus().authMode()).isEqualTo("DefaultCredential");
    }

    @Test
    void validatesAndMountsCaCertificateOfWorkloadIdentity() {
        createAllowedServiceAccount("reader");
        client.resource(buildSecret("lake", Map.of("ca.crt", "not PEM")).build())
                .create();
        replaceConnection("azure: {accountName: acme}, secretRef: {name: lake}, serviceAccountName: reader");
        awaitCondition("Stalled True Misconfigured the Secret's ca.crt contains no certificate");

        String pem = new CaCertificates(
                        CaCertificates.NONE.withJvmAuthorities().certificates().subList(0, 1))
                .formatPem();
        client.resource(buildSecret("lake", Map.of("ca.crt", pem)).build()).update();

        var pod = awaitJob(1).getSpec().getTemplate();
        assertThat(pod.getMetadata().getLabels()).containsEntry("azure.workload.identity/use", "true");
        assertThat(pod.getSpec().getVolumes())
                .filteredOn(volume -> volume.getSecret() != null)
                .flatMap(volume -> volume.getSecret().getItems())
                .map(item -> item.getPath())
                .containsExactly("ca.crt");
    }

    private void createConnectionWithAccountKey() {
        client.resource(buildSecret("lake", Map.of("account_key", ACCOUNT_KEY)).build())
                .create();
        replaceConnection("azure: {accountName: acme}, secretRef: {name: lake}");
    }

    private void replaceConnection(String fields) {
        client.resources(Connection.class).withName("lake").delete();
        createResource(Connection.class, Manifests.formatResource("Connection", "lake", fields));
    }

    private void createStream() {
        createResource(Stream.class, Manifests.formatStream("orders", "lake", "files: {path: 'landing/team/*.csv'}"));
    }

    private ConnectionStatus getStatus() {
        return requireNonNullElse(
                client.resources(Connection.class).withName("lake").get().getStatus(), ConnectionStatus.EMPTY);
    }

    private void awaitCondition(String expectedPrefix) {
        await().untilAsserted(() -> assertThat(getStatus().conditions())
                .map(condition ->
                        String.join(" ", condition.type(), condition.status(), condition.reason(), condition.message()))
                .anySatisfy(text -> assertThat(text).startsWith(expectedPrefix)));
    }
}
