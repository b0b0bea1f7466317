package dev.lakeferry.engine.commit;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.error.SourceLocation;
import dev.lakeferry.engine.LoadContext;
import dev.lakeferry.engine.pipeline.ItemResult;
import dev.lakeferry.engine.plan.CommitGroup;

/** Rejects a file that gave no rows, where recording it as loaded would lose data. */
final class RowRequirements {
    private RowRequirements() {}

    static void requireRows(LoadContext load, CommitGroup.PendingItem pending, ItemResult result) {
        if (result.rowCount() > 0) {
            return;
        }
        String name = pending.item().name();
        // An increment of a table or an append blob can be a single bad record, which must not stall the Stream.
        boolean isIncrement = pending.previousRowCount() > 0
                && (pending.item().checkpoint() != null || pending.item().range() != null);
        if (result.badRecords().rejectedCount() > 0 && !isIncrement) {
            throw new Failure.BadData(
                            ErrorCode.ALL_RECORDS_REJECTED,
                            "every record is bad (%d in all), so onBadRecord cannot load it. Correct it or the Stream%s. The first is %s"
                                    .formatted(
                                            result.badRecords().rejectedCount(),
                                            load.source().getCapabilities().supportsSkippingItems()
                                                    ? ", or set onBadFile to Skip"
                                                    : "",
                                            result.badRecords().formatExamples().getFirst()))
                    .withLocation(SourceLocation.of(name));
        }
        if (pending.replacesRows() && !load.policy().writeOptions().allowEmpty()) {
            throw new Failure.BadData(
                            ErrorCode.EMPTY_CORRECTION,
                            "now has no rows, so ReplaceRows would only delete its rows from %s. Restore the file, or set allowEmpty to true"
                                    .formatted(load.destination().getName()))
                    .withSubject(SourceLocation.of(name));
        }
    }
}
