package dev.lakeferry.operator.kubernetes;

import dev.lakeferry.common.error.Failure;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElector;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Elects the one replica that reconciles. Correctness does not depend on it: two leaders would still start each run
 * only once.
 */
public final class LeaderElection {
    private static final Logger LOG = LoggerFactory.getLogger(LeaderElection.class);

    private final CompletableFuture<Boolean> elected = new CompletableFuture<>();
    private final LeaderElector elector;
    private volatile @Nullable Future<?> electionTask;
    private volatile boolean releasing;

    public LeaderElection(KubernetesClient client, String namespace, String leaseName, String podName) {
        // The random suffix prevents a restarted container from treating the Lease of its previous instance as its own.
        String identity = podName + "_" + UUID.randomUUID();
        elector = client.leaderElector()
                .withConfig(new LeaderElectionConfigBuilder()
                        .withName(leaseName)
                        .withLock(new LeaseLock(namespace, leaseName, identity))
                        .withLeaseDuration(Duration.ofSeconds(15))
                        .withRenewDeadline(Duration.ofSeconds(10))
                        .withRetryPeriod(Duration.ofSeconds(2))
                        .withReleaseOnCancel()
                        .withLeaderCallbacks(new LeaderCallbacks(
                                () -> elected.complete(true),
                                this::handleLeadershipLost,
                                leader -> LOG.info("The leader is {}", leader)))
                        .build())
                .build();
    }

    public void awaitLeadership() {
        electionTask = elector.start();
        elected.join();
    }

    public boolean isStandby() {
        return electionTask != null && !elected.isDone();
    }

    private void handleLeadershipLost() {
        if (!releasing) {
            LOG.error("Lost the leader Lease; exiting immediately");
            Runtime.getRuntime().halt(Failure.Transient.EXIT_STATUS);
        }
    }

    public void releaseLeadership() {
        releasing = true;
        Optional.ofNullable(electionTask).ifPresent(task -> task.cancel(true));
    }
}
