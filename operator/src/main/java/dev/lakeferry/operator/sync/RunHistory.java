package dev.lakeferry.operator.sync;

import dev.lakeferry.api.sync.SyncStatus;
import dev.lakeferry.api.sync.SyncStatus.FinishedRun;
import dev.lakeferry.api.sync.SyncStatus.RunHistoryEntry;
import dev.lakeferry.protocol.RunOutcome;
import java.util.ArrayList;
import java.util.List;

/** Selects the finished runs that are retained in {@code status.history}, and with them their Jobs and logs. */
final class RunHistory {
    private RunHistory() {}

    /**
     * Reduces {@code history}, which is ordered newest first, to {@code limit} entries. Older empty runs are evicted
     * first, and then the oldest entries. If the newest entry is an empty run, it never displaces a failure.
     */
    static List<RunHistoryEntry> truncate(List<RunHistoryEntry> history, int limit) {
        List<RunHistoryEntry> retained = new ArrayList<>(history);
        while (retained.size() > limit) {
            retained.remove(selectEvictedEntry(retained));
        }
        return List.copyOf(retained);
    }

    private static RunHistoryEntry selectEvictedEntry(List<RunHistoryEntry> history) {
        List<RunHistoryEntry> olderEntries = history.subList(1, history.size()).reversed();
        return olderEntries.stream()
                .filter(RunHistory::isEmptyRun)
                .findFirst()
                .orElseGet(() -> isEmptyRun(history.getFirst())
                        ? olderEntries.stream()
                                .filter(entry -> entry.outcome() != RunOutcome.FAILED)
                                .findFirst()
                                .orElse(history.getFirst())
                        : history.getLast());
    }

    private static boolean isEmptyRun(RunHistoryEntry entry) {
        return entry.outcome() != RunOutcome.FAILED && entry.rowsWritten() == 0;
    }

    /**
     * Returns whether the Job of run {@code ordinal} can be deleted. Unless {@code limit} is 0, the Job of the latest
     * run is retained even if the history omits that run.
     */
    static boolean isJobExpired(SyncStatus status, int limit, long ordinal) {
        FinishedRun lastRun = status.lastRun();
        if (lastRun == null || ordinal > lastRun.ordinal() || (ordinal == lastRun.ordinal() && limit > 0)) {
            return false;
        }
        return status.history().stream().noneMatch(entry -> entry.ordinal() == ordinal);
    }
}
