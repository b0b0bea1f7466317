package dev.lakeferry.operator.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.Condition;
import dev.lakeferry.api.stream.CursorStatus;
import dev.lakeferry.api.sync.RunTotals;
import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.api.sync.SyncStatus;
import dev.lakeferry.api.sync.SyncStatus.StreamProgress;
import dev.lakeferry.protocol.StreamReport;
import dev.lakeferry.testkit.Manifests;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class SyncHealthTest {
    private static final Instant START = Instant.parse("2027-01-04T10:00:00Z");
    private static final KubernetesSerialization SERIALIZATION = new KubernetesSerialization();

    private Sync sync = createSync("maxStaleness: 1h");

    private static Sync createSync(String fields) {
        return SERIALIZATION.unmarshal(Manifests.formatSync("orders", "warehouse", fields), Sync.class);
    }

    private static SyncStatus parseStatus(String fields) {
        return SERIALIZATION.unmarshal("observedGeneration: 1\n" + fields, SyncStatus.class);
    }

    private static Instant getTime(int minute) {
        return START.plus(Duration.ofMinutes(minute));
    }

    private static String formatRun(int endMinute, String outcome, long rowCount) {
        return "{jobName: job-%d, startTime: '%s', completionTime: '%s', outcome: %s, rowsWritten: %d}"
                .formatted(endMinute, getTime(endMinute - 1), getTime(endMinute), outcome, rowCount);
    }

    private SyncStatus reconcile(int minute, String statusFields) {
        sync.setStatus(SyncHealth.addHealth(sync, parseStatus(statusFields), getTime(minute)));
        return sync.getStatus();
    }

    private static String describeFresh(SyncStatus status) {
        Condition fresh = status.findCondition("Fresh").orElseThrow();
        return fresh.status() + " " + fresh.reason();
    }

    @Test
    void measuresStalenessFromLastRow() {
        assertThat(describeFresh(reconcile(0, ""))).isEqualTo("Unknown NoRowsYet");
        assertThat(describeFresh(reconcile(60, ""))).isEqualTo("False Stale");
        assertThat(describeFresh(reconcile(70, "lastRun: " + formatRun(70, "Succeeded", 5))))
                .isEqualTo("True RowsWritten");

        String emptyRun = "lastRun: " + formatRun(100, "Succeeded", 0);
        SyncStatus status = reconcile(100, emptyRun);
        assertThat(SyncHealth.findStalenessDeadline(sync.getSpec(), status)).contains(getTime(130));
        assertThat(reconcile(129, emptyRun)).isEqualTo(status);
        assertThat(describeFresh(reconcile(130, emptyRun))).isEqualTo("False Stale");
    }

    @Test
    void countsOnlyCommittedRowsOfActiveRun() {
        String activeRun = "activeRun: {progress: {rowsRead: %d, rowsWritten: %d}, progressTime: '%s'}";
        assertThat(reconcile(1, activeRun.formatted(5, 0, getTime(1))).lastRowTime())
                .isNull();
        reconcile(2, activeRun.formatted(5, 5, getTime(2)));
        assertThat(reconcile(3, activeRun.formatted(9, 5, getTime(3))).lastRowTime())
                .isEqualTo(getTime(2).toString());
    }

    @Test
    void countsEachFinishedRunOnce() {
        reconcile(0, "");
        reconcile(1, "lastRun: " + formatRun(1, "Succeeded", 5));
        reconcile(2, "lastRun: " + formatRun(1, "Succeeded", 5));
        reconcile(3, "lastRun: " + formatRun(3, "Cancelled", 0));
        assertThat(reconcile(4, "lastRun: " + formatRun(4, "Failed", 2)).totals())
                .isEqualTo(new RunTotals(START.toString(), 1, 1, 1, 180, 7, 0, 0));
    }

    @Test
    void readsLastRowTimeFromHistoryOfReleasedStatus() {
        String fields =
                "lastRun: %s\nhistory: [%s]".formatted(formatRun(9, "Succeeded", 0), formatRun(5, "Succeeded", 3));
        sync.setStatus(parseStatus(fields));
        assertThat(reconcile(10, fields).lastRowTime()).isEqualTo(getTime(5).toString());
    }

    @Test
    void omitsFreshWithoutValidMaxStaleness() {
        for (String fields : List.of("", "maxStaleness: soon")) {
            sync = createSync(fields);
            assertThat(reconcile(0, "").conditions()).isEmpty();
        }
    }

    @Test
    void listsUnmatchedStreamFirstAndLimitsWarnings() {
        Condition warnings = reconcile(
                        0,
                        "streams: [{name: a, warnings: [p, q, r, s, t]}, {name: b, warnings: [empty], fileMatch: {matched: false}}]")
                .findCondition("Warnings")
                .orElseThrow();
        assertThat(warnings.reason()).isEqualTo("NoFilesMatched");
        assertThat(warnings.message())
                .startsWith("Stream 'b': empty; Stream 'a': p")
                .endsWith("Stream 'a': s; see status.streams for more");
        assertThat(reconcile(1, "streams: [{name: a}]").findCondition("Warnings"))
                .isEmpty();
    }

    @Test
    void retainsFileMatchUntilSpecChanges() {
        StreamProgress unmatched = applyReport(SyncStatus.EMPTY.getStreamProgress("s"), 0, null, "first");
        assertThat(unmatched.isUnmatched()).isTrue();
        StreamProgress emptied = applyReport(applyReport(unmatched, 1, null, "first"), 0, null, "first");
        assertThat(emptied.isUnmatched()).isFalse();
        assertThat(applyReport(emptied, 0, null, "second").isUnmatched()).isTrue();
        assertThat(applyReport(unmatched, 0, CursorStatus.ofColumn("id", "1"), "table")
                        .fileMatch())
                .isNull();
    }

    private static StreamProgress applyReport(
            StreamProgress previous, long skippedFileCount, CursorStatus cursor, String specDigest) {
        StreamReport report = new StreamReport(
                "s",
                0,
                skippedFileCount,
                0,
                0,
                0,
                0,
                0,
                List.of(),
                0,
                List.of(),
                0,
                cursor,
                List.of("warning"),
                null,
                null);
        return StreamStatusTruncator.forStreamCount(1).updateProgress(previous, report, START.toString(), specDigest);
    }
}
