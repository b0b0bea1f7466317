package dev.lakeferry.testkit.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.azure.FakeEntraServer;
import dev.lakeferry.testkit.azure.ReadBlob;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

@IntegrationTest
class WorkloadIdentityTest {
    @AutoClose
    private final FakeEntraServer entra = FakeEntraServer.start();

    @AutoClose
    private final Cluster cluster = Cluster.start();

    @Test
    void authenticatesOnlyLabelledPodOfFederatedAccount() {
        Azurite azurite = Azurite.getSharedSecure();
        String container = azurite.createContainer();
        azurite.upload(container, "a", "hello".getBytes(UTF_8));
        List<String> read = ReadBlob.createCommandLine(azurite.getEndpoint() + "/" + container + "/a");
        cluster.enableWorkloadIdentity(entra);
        entra.federate("loader", "default", "trusted");
        createAccount("trusted");
        createAccount("other");

        assertThat(runPod("labelled", "trusted", "true", read)).endsWith("hello\n");
        assertThat(runPod("unfederated", "other", "true", read))
                .contains("AADSTS700213", "system:serviceaccount:default:other");
        assertThat(runPod("unlabelled", "trusted", "false", List.of("env")))
                .contains("AZURE_AUTHORITY_HOST=https://127.0.0.1:1\n", "-Djavax.net.ssl.trustStore=")
                .doesNotContain("AZURE_CLIENT_ID", "AZURE_TENANT_ID", "AZURE_FEDERATED_TOKEN_FILE");
    }

    private void createAccount(String name) {
        cluster.getClient()
                .resource(new ServiceAccountBuilder()
                        .withNewMetadata()
                        .withName(name)
                        .addToAnnotations("azure.workload.identity/client-id", "loader")
                        .endMetadata()
                        .build())
                .create();
    }

    /** Runs {@code command} in a new Pod and returns its log. */
    private String runPod(String name, String account, String use, List<String> command) {
        var pod = cluster.getClient()
                .pods()
                .resource(new PodBuilder()
                        .withNewMetadata()
                        .withName(name)
                        .addToLabels("azure.workload.identity/use", use)
                        .endMetadata()
                        .withNewSpec()
                        .withServiceAccountName(account)
                        .withAutomountServiceAccountToken(false)
                        .withRestartPolicy("Never")
                        .addNewContainer()
                        .withName("main")
                        .withImage("unused")
                        .withCommand(command)
                        .endContainer()
                        .endSpec()
                        .build());
        pod.create();
        await().atMost(Duration.ofMinutes(2))
                .until(() -> Set.of("Succeeded", "Failed")
                        .contains(pod.get().getStatus().getPhase()));
        return cluster.createKubectlCommand("logs", name).runForOutput();
    }
}
