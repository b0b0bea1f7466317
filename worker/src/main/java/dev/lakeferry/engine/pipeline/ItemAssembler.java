package dev.lakeferry.engine.pipeline;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.error.SourceLocation;
import dev.lakeferry.data.ResumePosition;
import dev.lakeferry.engine.convert.ReadSummary;
import dev.lakeferry.engine.report.BadRecordSummary;
import dev.lakeferry.engine.report.WarningCollector;
import dev.lakeferry.engine.schema.TargetSchema;
import dev.lakeferry.spi.source.SplitResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Joins the splits of one item in order: verifies their boundaries, numbers their lines, and sums their results. */
final class ItemAssembler {
    private final ItemContext item;
    private final List<SplitResult> results = new ArrayList<>();

    private long validRowCount;
    private long writtenRowCount;
    private BadRecordSummary badRecords = BadRecordSummary.NONE;

    /** The end of the last finished split, with its real line number. */
    private @Nullable ResumePosition position;

    /** What to add to the line numbers of the current split, if they are not real ones. */
    private long lineShift;

    private @Nullable ReadSummary summary;

    ItemAssembler(ItemContext item) {
        this.item = item;
    }

    /** Starts the next split at {@code start}. If that is wrong, returns the position from which to read the split again. */
    Optional<ResumePosition> startSplit(@Nullable ResumePosition start) {
        lineShift = 0;
        if (position == null || start == null) {
            return Optional.empty();
        }
        lineShift = position.line() - start.line();
        return position.offset() == start.offset() ? Optional.empty() : Optional.of(position);
    }

    /** Returns {@code failure} of the current split with its real line number. */
    Failure correctLine(Failure failure) {
        return failure.mapLocation(this::correctLocation);
    }

    SourceLocation correctLocation(SourceLocation location) {
        SourceLocation.Position line = location.position();
        return line == null || line.number() < ResumePosition.UNKNOWN_LINE
                ? location
                : location.withPosition(line.unit(), line.number() + lineShift);
    }

    void finishSplit(TaskEvent.SplitFinished split) {
        results.add(split.result());
        position = split.end() == null
                ? null
                : new ResumePosition(split.end().offset(), split.end().line() + lineShift);
        validRowCount += split.validRowCount();
        writtenRowCount += split.writtenRowCount();
        badRecords = badRecords.plus(split.badRecords().mapExamples(this::correctLine));
        summary = summary == null ? split.summary() : summary.plus(split.summary());
    }

    boolean hasAllSplits() {
        return results.size() == item.splitCount();
    }

    ItemResult completeItem(TargetSchema targetSchema, WarningCollector warnings) {
        requireNonNull(summary).report(validRowCount, targetSchema, warnings);
        return new ItemResult(writtenRowCount, badRecords, item.source().completeItem(item.item(), results));
    }
}
