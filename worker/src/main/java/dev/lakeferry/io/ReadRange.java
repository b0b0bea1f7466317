package dev.lakeferry.io;

import dev.lakeferry.data.ResumePosition;
import org.jspecify.annotations.Nullable;

/**
 * The range of a file's records to read.
 *
 * @param start the resume position, or null to start at the first record
 */
public record ReadRange(@Nullable ResumePosition start, End end) {
    public static final ReadRange ENTIRE_FILE = new ReadRange(null, End.FINAL);

    public enum End {
        FINAL,
        /** A writer may still be appending, so a record without a line terminator is deferred to a later run. */
        OPEN
    }
}
