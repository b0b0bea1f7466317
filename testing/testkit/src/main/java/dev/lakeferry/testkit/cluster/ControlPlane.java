package dev.lakeferry.testkit.cluster;

import dev.lakeferry.testkit.CertificateAuthority;
import dev.lakeferry.testkit.CertificateAuthority.Identity;
import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.Loopback;
import dev.lakeferry.testkit.ResourceCloser;
import dev.lakeferry.testkit.ServerProcess;
import dev.lakeferry.testkit.TestDirectory;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.nio.file.Path;
import java.util.UUID;

/** Starts etcd, kube-apiserver and kube-controller-manager. */
final class ControlPlane {
    /** The last one publishes the ConfigMap that is mounted with every ServiceAccount token. */
    private static final String CONTROLLERS =
            "job,garbagecollector,serviceaccount,namespace,ttl-after-finished,deployment,replicaset,clusterrole-aggregation,root-ca-cert-publisher";

    private final ResourceCloser closer;
    private final TestDirectory directory;
    private final CertificateAuthority authority;
    private final int port = Loopback.findFreePort();
    private final String adminToken = UUID.randomUUID().toString();
    private final Path kubeconfig;
    private final KubernetesClient client;

    ControlPlane(ResourceCloser closer, TestDirectory directory, CertificateAuthority authority) {
        this.closer = closer;
        this.directory = directory;
        this.authority = authority;
        kubeconfig = directory.write("kubeconfig", getEndpoint().formatKubeconfig("default", adminToken));
        Config config = Config.fromKubeconfig(kubeconfig.toFile());
        // Retries would only delay the polls below, and hide a failing server from tests.
        config.setRequestRetryBackoffLimit(0);
        // An emulated API server on a busy machine can exceed the default of 10 seconds.
        config.setRequestTimeout(60_000);
        client = closer.add(new KubernetesClientBuilder().withConfig(config).build());
    }

    /** Returns once a Pod can be created in the namespace {@code default}. */
    void start() {
        String etcdUrl = formatLoopbackUrl("http", Loopback.findFreePort());
        launch("etcd", createEtcdCommand(etcdUrl)).awaitLog("ready to serve client requests");
        launch("apiserver", createApiServerCommand(etcdUrl)).awaitReady(() -> "ok".equals(client.raw("/readyz")));
        launch("controllers", createControllerManagerCommand())
                .awaitReady(() -> client.serviceAccounts().withName("default").get() != null);
    }

    ApiEndpoint getEndpoint() {
        return new ApiEndpoint(formatLoopbackUrl("https", port), authority.getCertificate());
    }

    Path getKubeconfig() {
        return kubeconfig;
    }

    KubernetesClient getClient() {
        return client;
    }

    private Command createEtcdCommand(String clientUrl) {
        String peerUrl = formatLoopbackUrl("http", Loopback.findFreePort());
        return Command.ofTool("etcd", "--data-dir=" + directory.resolve("etcd"), "--unsafe-no-fsync")
                .addArguments("--listen-client-urls=" + clientUrl, "--advertise-client-urls=" + clientUrl)
                .addArguments("--listen-peer-urls=" + peerUrl, "--initial-advertise-peer-urls=" + peerUrl)
                .addArguments("--initial-cluster=default=" + peerUrl)
                .withCleanEnvironment()
                .withEnvironment("ETCD_UNSUPPORTED_ARCH", "arm64");
    }

    private Command createApiServerCommand(String etcdUrl) {
        Identity serving = authority.issue("apiserver", "/CN=kube-apiserver", "IP:" + Loopback.HOST);
        Path tokens = directory.write("tokens.csv", adminToken + ",admin,admin,system:masters\n");
        return Command.ofTool("kube-apiserver", "--etcd-servers=" + etcdUrl, "--secure-port=" + port)
                .addArguments("--bind-address=" + Loopback.HOST, "--advertise-address=" + Loopback.HOST)
                // The endpoint reconciler rejects a loopback address.
                .addArguments("--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.96.0.0/24")
                .addArguments("--tls-cert-file=" + serving.certificate(), "--tls-private-key-file=" + serving.key())
                .addArguments("--token-auth-file=" + tokens, "--authorization-mode=RBAC")
                .addArguments("--service-account-issuer=" + getEndpoint().url())
                .addArguments("--service-account-key-file=" + serving.certificate())
                .addArguments("--service-account-signing-key-file=" + serving.key())
                .addArguments("--kubelet-certificate-authority=" + authority.getCertificate())
                .addArguments("--kubelet-preferred-address-types=InternalIP")
                .addArguments("--enable-admission-plugins=PodSecurity")
                // No controller here would remove the finalizer that it puts on claims.
                .addArguments("--disable-admission-plugins=StorageObjectInUseProtection")
                .withCleanEnvironment();
    }

    private Command createControllerManagerCommand() {
        return Command.ofTool("kube-controller-manager", "--kubeconfig=" + kubeconfig, "--controllers=" + CONTROLLERS)
                .addArguments("--root-ca-file=" + authority.getCertificate(), "--leader-elect=false", "--secure-port=0")
                .withCleanEnvironment();
    }

    private ServerProcess launch(String name, Command command) {
        return closer.add(new ServerProcess(command, directory.resolve(name + ".log")));
    }

    private static String formatLoopbackUrl(String scheme, int port) {
        return scheme + "://" + Loopback.HOST + ":" + port;
    }
}
