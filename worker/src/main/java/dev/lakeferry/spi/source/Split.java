package dev.lakeferry.spi.source;

import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ResumePosition;

/** Consecutive rows of one item, which can be read independently of its other rows. Implementations are immutable. */
public interface Split {
    SourceItem item();

    /** Returns the approximate size of the rows in the source, or 0 if it is unknown. */
    long getSizeBytes();

    /**
     * Returns this split with a known start. The engine calls it if the reader has guessed a {@linkplain
     * BatchReader#getResumePosition start} other than the end of the split before it.
     */
    default Split withStart(ResumePosition start) {
        throw new IllegalStateException("The start of %s is not guessed".formatted(this));
    }

    /** All rows of {@code item} that are not loaded yet. */
    record WholeItem(SourceItem item) implements Split {
        @Override
        public long getSizeBytes() {
            return item.getUnreadBytes();
        }
    }
}
