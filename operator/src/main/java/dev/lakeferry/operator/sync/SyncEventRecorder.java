package dev.lakeferry.operator.sync;

import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.api.sync.SyncStatus;
import dev.lakeferry.operator.kubernetes.EventPublisher;
import dev.lakeferry.protocol.RunOutcome;
import java.util.Locale;
import java.util.Optional;

/** Publishes the events of a Sync's runs, after its status is stored. */
public record SyncEventRecorder(EventPublisher publisher) {

    void recordStatusChange(Sync sync, SyncStatus previousStatus, SyncStatus currentStatus) {

        SyncStatus.FinishedRun finishedRun = currentStatus.lastRun();
        if (finishedRun != null
                && (previousStatus.lastRun() == null || previousStatus.lastRun().ordinal() != finishedRun.ordinal())) {

            if (finishedRun.outcome() == RunOutcome.SUCCEEDED) {
                publisher.publishEvent(
                        sync,
                        "Normal",
                        "Succeeded",
                        String.format(
                                Locale.ROOT,
                                "Run %d loaded %,d rows",
                                finishedRun.ordinal(),
                                finishedRun.rowsWritten()));
            } else if (finishedRun.outcome() == RunOutcome.CANCELLED) {
                publisher.publishEvent(
                        sync,
                        "Normal",
                        "Cancelled",
                        "Run " + finishedRun.ordinal() + " was cancelled: " + finishedRun.message());
            } else {
                publisher.publishEvent(
                        sync,
                        "Warning",
                        "Failed",
                        "Run " + finishedRun.ordinal() + " failed: " + finishedRun.message());
            }
        }
        SyncStatus.ActiveRun activeRun = currentStatus.activeRun();
        Optional<SyncStatus.ActiveRun> previousRun = Optional.ofNullable(previousStatus.activeRun());
        if (activeRun != null
                && previousRun
                        .filter(run -> run.jobName().equals(activeRun.jobName()))
                        .isEmpty()) {
            publisher.publishEvent(
                    sync,
                    "Normal",
                    "Started",
                    "Run " + activeRun.ordinal() + " started as the Job " + activeRun.jobName());
        }
        SyncStatus.BlockingCondition blockingCondition = activeRun == null ? null : activeRun.obstacle();
        if (blockingCondition != null
                && previousRun
                        .map(SyncStatus.ActiveRun::obstacle)
                        .filter(previousCondition -> previousCondition.reason().equals(blockingCondition.reason()))
                        .isEmpty()) {
            publisher.publishEvent(sync, "Warning", blockingCondition.reason(), blockingCondition.message());
        }
    }
}
