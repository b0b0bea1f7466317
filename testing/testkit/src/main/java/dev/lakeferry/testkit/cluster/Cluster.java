package dev.lakeferry.testkit.cluster;

import dev.lakeferry.testkit.CertificateAuthority;
import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.Loopback;
import dev.lakeferry.testkit.ProjectPaths;
import dev.lakeferry.testkit.ResourceCloser;
import dev.lakeferry.testkit.TestDirectory;
import dev.lakeferry.testkit.azure.FakeEntraServer;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Path;
import java.time.Duration;

/** A new, empty cluster: a real control plane with RBAC and Pod Security admission, and a {@link PodRunner}. */
public final class Cluster implements AutoCloseable {
    private final ResourceCloser closer;
    private final TestDirectory directory;
    private final ControlPlane controlPlane;
    private final WorkloadIdentityWebhook webhook;
    private final PodRunner podRunner;

    private Cluster(ResourceCloser closer) {
        this.closer = closer;
        directory = closer.add(TestDirectory.create("cluster"));
        var authority = new CertificateAuthority(directory);
        controlPlane = new ControlPlane(closer, directory, authority);
        controlPlane.start();
        webhook = new WorkloadIdentityWebhook(controlPlane.getClient());
        podRunner = new PodRunner(
                new Node(controlPlane.getClient(), controlPlane.getEndpoint(), directory.path(), webhook));
        podRunner.start(closer, authority.createSslContext(authority.issue("node", "/CN=node", "IP:" + Loopback.HOST)));
    }

    public static Cluster start() {
        return ResourceCloser.createOrClose(Cluster::new);
    }

    /** Returns an administrator's client, in the namespace {@code default}. The cluster closes it. */
    public KubernetesClient getClient() {
        return controlPlane.getClient();
    }

    /** Returns the administrator kubeconfig. The control plane logs are in the same directory. */
    public Path getKubeconfig() {
        return controlPlane.getKubeconfig();
    }

    public Command createKubectlCommand(String... args) {
        return createAdminCommand("kubectl", args);
    }

    public Command createHelmCommand(String... args) {
        return createAdminCommand("helm", args);
    }

    /** Installs {@code charts/lakeferry}, and returns once the operator's process has started. */
    public void installChart(String... helmOptions) {
        createHelmCommand(
                        "install",
                        "lakeferry",
                        "charts/lakeferry",
                        "--namespace",
                        "lakeferry-system",
                        "--create-namespace",
                        "--wait")
                .addArguments(helmOptions)
                .runForOutput();
    }

    /**
     * Injects the settings to authenticate with {@code entra} into Pods that start later and request a workload
     * identity.
     */
    public void enableWorkloadIdentity(FakeEntraServer entra) {
        webhook.enable(entra);
    }

    public PodRunner getPodRunner() {
        return podRunner;
    }

    @Override
    public void close() {
        closer.close();
    }

    /** Creates a command with its own HOME, to isolate it from the developer's caches, plugins and clusters. */
    private Command createAdminCommand(String program, String... args) {
        return Command.ofTool(program, args)
                .withCleanEnvironment()
                .withEnvironment("KUBECONFIG", getKubeconfig().toString())
                .withEnvironment("HOME", directory.path().toString())
                .withWorkingDirectory(ProjectPaths.getRoot())
                .withTimeout(Duration.ofMinutes(6));
    }
}
