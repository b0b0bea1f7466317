package dev.lakeferry.testkit.cluster;

import static java.util.stream.Collectors.joining;

import dev.lakeferry.testkit.ResourceCloser;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.SSLContext;

/**
 * Replaces the scheduler and the kubelet: runs each Pod's command as a local process, with the built distribution as
 * its image.
 */
public final class PodRunner {
    /** A Pod with this annotation runs in a {@link dev.lakeferry.testkit.RuncContainer}, whose process is then runc. */
    public static final String RUNC_ANNOTATION = "testkit/runc";

    /** A fault injected into the Pods of a namespace that have not started yet. */
    public enum PodFault {
        NONE,
        IMAGE_MISSING,
        OUT_OF_MEMORY
    }

    private final Node node;
    private final Map<String, PodFault> faultsByNamespace = new ConcurrentHashMap<>();
    private final ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor();
    /** Deleted Pods stay, for their logs. */
    private final Map<String, PodLifecycle> podsByUid = Collections.synchronizedMap(new LinkedHashMap<>());

    PodRunner(Node node) {
        this.node = node;
    }

    void start(ResourceCloser closer, SSLContext tls) {
        closer.add(() -> {
            executor.shutdownNow();
            executor.close();
        });
        node.register(closer.add(new LogServer(tls, executor, this::findPod)).getPort());
        closer.add(node.client().pods().inAnyNamespace().inform(new PodEventHandler()));
    }

    public void injectFault(String namespace, PodFault fault) {
        faultsByNamespace.put(namespace, fault);
    }

    /** Returns the Pod's process, while it runs. */
    public Optional<ProcessHandle> findProcess(String namespace, String podName) {
        return findPod(namespace, podName).flatMap(PodLifecycle::findProcess);
    }

    /** Returns the directory that backs a PersistentVolumeClaim. It may be populated before any Pod mounts it. */
    public Path getClaimDirectory(String namespace, String claimName) {
        try {
            return Files.createDirectories(node.getClaimDirectory(namespace, claimName));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the logs of every Pod so far, deleted ones too, oldest first and each under a heading. */
    public String readAllLogs() {
        return listPods().stream()
                .map(pod -> "==> " + pod.getName() + " <==\n" + pod.getLog().readText())
                .collect(joining("\n"));
    }

    private Optional<PodLifecycle> findPod(String namespace, String podName) {
        return listPods().reversed().stream()
                .filter(pod -> pod.getName().equals(namespace + "/" + podName))
                .findFirst();
    }

    private List<PodLifecycle> listPods() {
        return List.copyOf(podsByUid.values());
    }

    private final class PodEventHandler implements ResourceEventHandler<Pod> {
        @Override
        public void onAdd(Pod pod) {
            PodLifecycle lifecycle = podsByUid.computeIfAbsent(pod.getMetadata().getUid(), _ -> {
                var created = new PodLifecycle(
                        node,
                        pod,
                        () -> faultsByNamespace.getOrDefault(pod.getMetadata().getNamespace(), PodFault.NONE));
                executor.execute(created);
                return created;
            });
            if (pod.isMarkedForDeletion()) {
                lifecycle.delete(Duration.ofSeconds(pod.getMetadata().getDeletionGracePeriodSeconds()));
            }
        }

        @Override
        public void onUpdate(Pod before, Pod pod) {
            onAdd(pod);
        }

        @Override
        public void onDelete(Pod pod, boolean finalStateUnknown) {
            PodLifecycle lifecycle = podsByUid.get(pod.getMetadata().getUid());
            if (lifecycle != null) {
                lifecycle.delete(Duration.ZERO);
            }
        }
    }
}
