package dev.lakeferry.testkit.cluster;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.lakeferry.testkit.ProcessTerminator;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes one Pod from creation to deletion, on a thread of its own. An interrupt kills its process. */
final class PodLifecycle implements Runnable {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(50);
    private static final Duration MOUNT_RETRY_INTERVAL = Duration.ofMillis(500);
    private static final int MAX_BACKOFF_SECONDS = 30;

    private final Node node;
    private final Pod pod;
    private final Supplier<PodRunner.PodFault> faultSupplier;
    private final PodSandbox sandbox;
    private final StatusReporter status;
    private final CountDownLatch deleted = new CountDownLatch(1);
    private volatile Duration terminationGracePeriod = Duration.ZERO;
    private volatile @Nullable Process process;

    PodLifecycle(Node node, Pod pod, Supplier<PodRunner.PodFault> faultSupplier) {
        this.faultSupplier = faultSupplier;
        this.node = node;
        this.pod = pod;
        var fields = PodFields.withNewAddress(pod);
        this.sandbox = new PodSandbox(node, fields);
        this.status = new StatusReporter(node.client(), fields);
    }

    /** Returns the Pod's name as {@code namespace/name}. */
    String getName() {
        return Cache.metaNamespaceKeyFunc(pod);
    }

    OutputFile getLog() {
        return sandbox.getLog();
    }

    Optional<ProcessHandle> findProcess() {
        return Optional.ofNullable(process).filter(Process::isAlive).map(Process::toHandle);
    }

    void delete(Duration gracePeriod) {
        terminationGracePeriod = gracePeriod;
        deleted.countDown();
    }

    @Override
    public void run() {
        try {
            if (schedule()) {
                status.reportFinished(runContainer());
                deleted.await();
                status.completeDeletion();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (KubernetesClientException e) {
            // The client wraps an interrupt, which only says that the cluster is closing.
            if (!Thread.currentThread().isInterrupted()) {
                throw e;
            }
        }
    }

    /**
     * Binds the Pod to the node. Returns false if it has a node selector or was already deleted; the API server then
     * completes its deletion.
     */
    private boolean schedule() throws InterruptedException {
        try {
            if (!pod.getSpec().getNodeSelector().isEmpty()) {
                status.reportUnschedulable();
                return false;
            }
            if (pod.getSpec().getNodeName() == null) {
                node.bind(pod);
            }
            return true;
        } catch (KubernetesClientException e) {
            if (isDeletedWithin(Duration.ofSeconds(5))) {
                return false;
            }
            throw e;
        }
    }

    /** Runs the container, with restarts, and returns its final terminated state. */
    private ContainerStateTerminated runContainer() throws InterruptedException {
        for (int restarts = 0; ; restarts++) {
            Process started = startWhenPossible();
            if (started == null) {
                return sandbox.createNeverStartedState();
            }
            process = started;
            if (faultSupplier.get() == PodRunner.PodFault.OUT_OF_MEMORY) {
                ProcessTerminator.kill(started);
                return sandbox.createTerminatedState(started.waitFor())
                        .edit()
                        .withReason("OOMKilled")
                        .build();
            }
            ContainerStateTerminated terminatedState = sandbox.createTerminatedState(supervise(started));
            if (isDeletedWithin(Duration.ZERO) || !shouldRestart(terminatedState)) {
                return terminatedState;
            }
            status.reportBackOff(terminatedState);
            if (isDeletedWithin(Duration.ofSeconds(Math.min(1 + restarts, MAX_BACKOFF_SECONDS)))) {
                return terminatedState;
            }
        }
    }

    /** Returns null if the Pod is deleted while it waits. */
    private @Nullable Process startWhenPossible() throws InterruptedException {
        for (Duration pause = Duration.ZERO; !isDeletedWithin(pause); pause = MOUNT_RETRY_INTERVAL) {
            if (faultSupplier.get() == PodRunner.PodFault.IMAGE_MISSING) {
                status.reportWaiting("ImagePullBackOff", "Back-off pulling image");
                continue;
            }
            try {
                return sandbox.start();
            } catch (CannotStartException | IOException | UncheckedIOException | KubernetesClientException e) {
                status.reportWaiting("ContainerCreating", String.valueOf(e.getMessage()));
            }
        }
        return null;
    }

    private int supervise(Process running) throws InterruptedException {
        try {
            status.reportRunning();
            while (running.isAlive()) {
                if (isDeletedWithin(POLL_INTERVAL)) {
                    ProcessTerminator.stop(running, terminationGracePeriod);
                }
            }
            return running.exitValue();
        } finally {
            ProcessTerminator.kill(running);
        }
    }

    private boolean shouldRestart(ContainerStateTerminated terminatedState) {
        return switch (pod.getSpec().getRestartPolicy()) {
            case "Always" -> true;
            case "OnFailure" -> terminatedState.getExitCode() != 0;
            default -> false;
        };
    }

    private boolean isDeletedWithin(Duration timeout) throws InterruptedException {
        return deleted.await(timeout.toMillis(), MILLISECONDS);
    }
}
