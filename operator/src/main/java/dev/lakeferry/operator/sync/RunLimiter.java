package dev.lakeferry.operator.sync;

import dev.lakeferry.api.sync.Sync;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.inbound.SimpleInboundEventSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Limits the number of concurrent runs in the cluster and in each namespace. Queued Syncs are admitted in FIFO order,
 * skipping those whose namespace is at its limit. The Sync statuses are the only persistent state.
 *
 * <p>A blocked run holds no global slot, so it cannot starve other namespaces. It keeps its namespace slot, which
 * bounds the number of runs that exceed the global limit when their pods start after all.
 */
public final class RunLimiter {
    private final int globalLimit;
    private final int namespaceLimit;
    private final SimpleInboundEventSource<Sync> eventSource = new SimpleInboundEventSource<>("slots");
    private final Set<ResourceID> runningSyncs = new HashSet<>();
    private final Set<ResourceID> blockedSyncs = new HashSet<>();
    private final Set<ResourceID> queuedSyncs = new LinkedHashSet<>();
    private boolean restored;

    /** A {@code globalLimit} of 0 means unlimited, and a {@code namespaceLimit} of 0 means {@code globalLimit}. */
    public RunLimiter(int globalLimit, int namespaceLimit) {
        this.globalLimit = globalLimit == 0 ? Integer.MAX_VALUE : globalLimit;
        this.namespaceLimit = namespaceLimit == 0 ? this.globalLimit : namespaceLimit;
    }

    /** Returns the event source that triggers the reconciliation of a queued Sync when a slot is available for it. */
    EventSource<?, Sync> getEventSource() {
        return eventSource;
    }

    /** Registers the active runs that a previous operator process started. Only the first call has an effect. */
    synchronized void restoreActiveRuns(Supplier<Stream<Sync>> syncs) {
        if (!restored) {
            syncs.get()
                    .filter(sync -> !sync.isMarkedForDeletion()
                            && sync.getStatus() != null
                            && sync.getStatus().activeRun() != null)
                    .map(ResourceID::fromResource)
                    .forEach(runningSyncs::add);
            restored = true;
        }
    }

    /** Acquires a slot for {@code sync}. If none is available, adds it to the queue and returns false. */
    synchronized boolean tryAcquire(ResourceID sync) {
        if (!runningSyncs.contains(sync)) {
            blockedSyncs.remove(sync);
            queuedSyncs.add(sync);
            if (!getAdmissibleSyncs().contains(sync)) {
                return false;
            }
        }
        markRunning(sync);
        return true;
    }

    /** Registers a run that has already started, even if that exceeds a limit. */
    synchronized void markRunning(ResourceID sync) {
        queuedSyncs.remove(sync);
        blockedSyncs.remove(sync);
        runningSyncs.add(sync);
    }

    /** Releases the global slot of an active run that has no running worker. */
    void markBlocked(ResourceID sync) {
        updateAndNotify(() -> {
            blockedSyncs.add(sync);
            return runningSyncs.remove(sync) || queuedSyncs.remove(sync);
        });
    }

    /** Releases the slots of {@code sync}, or removes it from the queue. */
    public void release(ResourceID sync) {
        updateAndNotify(() -> runningSyncs.remove(sync) || blockedSyncs.remove(sync) || queuedSyncs.remove(sync));
    }

    /** Runs {@code update} under the lock. If it returns true, triggers the admissible Syncs outside the lock. */
    private void updateAndNotify(BooleanSupplier update) {
        List<ResourceID> admissibleSyncs;
        synchronized (this) {
            admissibleSyncs = update.getAsBoolean() ? getAdmissibleSyncs() : List.of();
        }
        admissibleSyncs.forEach(eventSource::propagateEvent);
    }

    private List<ResourceID> getAdmissibleSyncs() {
        Map<Optional<String>, Integer> slotCountsByNamespace = new HashMap<>();
        Stream.concat(runningSyncs.stream(), blockedSyncs.stream())
                .forEach(sync -> slotCountsByNamespace.merge(sync.getNamespace(), 1, Integer::sum));
        List<ResourceID> admissibleSyncs = new ArrayList<>();
        for (ResourceID sync : queuedSyncs) {
            if (runningSyncs.size() + admissibleSyncs.size() >= globalLimit) {
                break;
            }
            if (slotCountsByNamespace.merge(sync.getNamespace(), 1, Integer::sum) <= namespaceLimit) {
                admissibleSyncs.add(sync);
            }
        }
        return admissibleSyncs;
    }

    /** Returns the number of active runs, including blocked ones. */
    public synchronized int getRunningCount() {
        return runningSyncs.size() + blockedSyncs.size();
    }

    public synchronized int getQueuedCount() {
        return queuedSyncs.size();
    }
}
