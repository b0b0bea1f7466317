package dev.lakeferry.format;

import dev.lakeferry.data.ResumePosition;
import org.jspecify.annotations.Nullable;

/**
 * The records of a file that start at or after the byte {@code start}, and before the byte {@code end}.
 *
 * @param firstRecord the position of the first of them, as the reader of the previous range reports it; null to guess it
 */
public record SplitRange(long start, long end, @Nullable ResumePosition firstRecord) {
    /** Returns the offset at which the reader's input starts. The byte before the range tells whether a record starts with it. */
    public long getInputOffset() {
        return Math.max(0, start - 1);
    }
}
