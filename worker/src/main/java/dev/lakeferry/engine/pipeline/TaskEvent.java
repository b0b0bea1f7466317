package dev.lakeferry.engine.pipeline;

import dev.lakeferry.data.ResumePosition;
import dev.lakeferry.engine.AttemptResult;
import dev.lakeferry.engine.convert.ReadSummary;
import dev.lakeferry.engine.report.BadRecordSummary;
import dev.lakeferry.engine.schema.StreamHints;
import dev.lakeferry.spi.destination.Fragment;
import dev.lakeferry.spi.source.SplitResult;
import org.jspecify.annotations.Nullable;

/** What a {@link SplitTask} reports to the transaction's thread, in order. */
sealed interface TaskEvent {
    /** {@code start} is where the reader begins, if its format has positions. */
    record SplitStarted(@Nullable ResumePosition start, StreamHints hints) implements TaskEvent {}

    /** {@code rowCount} has the rows that were encoded since the previous fragment. {@code release} makes the buffers available again after the fragment is written. */
    record FragmentReady(Fragment fragment, long rowCount, long retainedBytes, Runnable release) implements TaskEvent {}

    /** {@code validRowCount} has the rows that the reader accepted, of which {@code writtenRowCount} were also converted. */
    record SplitFinished(
            SplitResult result,
            @Nullable ResumePosition end,
            long validRowCount,
            long writtenRowCount,
            BadRecordSummary badRecords,
            ReadSummary summary)
            implements TaskEvent {}

    record TaskFinished(AttemptResult result) implements TaskEvent {}

    record TaskFailed(Throwable cause) implements TaskEvent {}
}
