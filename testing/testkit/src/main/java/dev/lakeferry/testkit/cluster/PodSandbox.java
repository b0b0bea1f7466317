package dev.lakeferry.testkit.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.testkit.ProjectPaths;
import dev.lakeferry.testkit.RuncContainer;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateTerminatedBuilder;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;

/** The working directory of a Pod, in which its container process runs. */
final class PodSandbox {

    private static final String TOKEN_PATH = "/var/run/secrets/kubernetes.io/serviceaccount/token";

    // The kubelet's limits. It keeps the tail of a longer message.
    private static final int MESSAGE_BYTES = 4096;
    private static final int FALLBACK_LINES = 80;
    private static final int FALLBACK_BYTES = 2048;

    private final Node node;
    private final PodFields fields;
    private final Path directory;
    private String startedAt = StatusReporter.formatCurrentTime();

    PodSandbox(Node node, PodFields fields) {
        this.node = node;
        this.fields = fields;
        this.directory = node.getPodDirectory(fields.pod());
    }

    OutputFile getLog() {
        return new OutputFile(directory.resolve("log"));
    }

    /** May be repeated: after a {@link CannotStartException}, or to restart the container. */
    Process start() throws IOException {
        Path root = Files.createDirectories(directory.resolve("root"));
        var paths = new PathMapping(root);
        paths.mount(RuncContainer.DISTRIBUTION_PATH, ProjectPaths.getDistributionDirectory());
        paths.mount(
                fields.getContainer().getTerminationMessagePath(),
                Files.writeString(getMessageFile().path(), ""));
        PodFields admitted = node.webhook().mutate(fields);
        new PodVolumes(node, admitted).mountInto(paths);
        startedAt = StatusReporter.formatCurrentTime();
        if (fields.pod().getMetadata().getAnnotations().containsKey(PodRunner.RUNC_ANNOTATION)) {
            return startRuncContainer(admitted, paths);
        }
        paths.createLinks();
        return ContainerCommand.of(admitted, paths)
                .withLoopbackTrust()
                .withEnvironment("KUBECONFIG", writeKubeconfig(paths).toString())
                .withWorkingDirectory(root)
                .start(getLog().path());
    }

    private Process startRuncContainer(PodFields admitted, PathMapping paths) {
        URI apiServer = URI.create(node.api().url());
        RuncContainer container = ContainerCommand.createRuncContainer(admitted, paths)
                .withEnvironment("KUBERNETES_SERVICE_HOST", apiServer.getHost())
                .withEnvironment("KUBERNETES_SERVICE_PORT", Integer.toString(apiServer.getPort()));
        Process process = container
                .createCommand(ContainerCommand.resolveCommandLine(admitted))
                .start(getLog().path());
        var _ = process.onExit().thenRun(container::close);
        return process;
    }

    ContainerStateTerminated createTerminatedState(int exitCode) {
        return new ContainerStateTerminatedBuilder()
                .withExitCode(exitCode)
                .withReason(exitCode == 0 ? "Completed" : "Error")
                .withMessage(readTerminationMessage(exitCode))
                .withStartedAt(startedAt)
                .withFinishedAt(StatusReporter.formatCurrentTime())
                .build();
    }

    /** Returns what a kubelet reports for a Pod that is deleted while it is pending. */
    ContainerStateTerminated createNeverStartedState() {
        return new ContainerStateTerminatedBuilder()
                .withExitCode(137)
                .withReason("ContainerStatusUnknown")
                .build();
    }

    /**
     * Writes the Pod's kubeconfig. A Pod without a token gets one without credentials, so that clients do not fall back
     * to the developer's kubeconfig.
     */
    private Path writeKubeconfig(PathMapping paths) throws IOException {
        Path tokenFile = Path.of(paths.rewrite(TOKEN_PATH));
        String token = tokenFile.startsWith(directory) && Files.exists(tokenFile) ? Files.readString(tokenFile) : "";
        return Files.writeString(
                directory.resolve("kubeconfig"), node.api().formatKubeconfig(fields.getNamespace(), token));
    }

    private String readTerminationMessage(int exitCode) {
        byte[] message = getMessageFile().readBytesFrom(0);
        boolean mayUseLog = "FallbackToLogsOnError".equals(fields.getContainer().getTerminationMessagePolicy());
        if (message.length == 0 && exitCode != 0 && mayUseLog) {
            return decodeTail(getLog().readBytesFrom(getLog().findTailOffset(FALLBACK_LINES)), FALLBACK_BYTES);
        }
        return decodeTail(message, MESSAGE_BYTES);
    }

    private OutputFile getMessageFile() {
        return new OutputFile(directory.resolve("termination-log"));
    }

    private static String decodeTail(byte[] bytes, int limit) {
        int length = Math.min(bytes.length, limit);
        return new String(bytes, bytes.length - length, length, UTF_8);
    }
}
