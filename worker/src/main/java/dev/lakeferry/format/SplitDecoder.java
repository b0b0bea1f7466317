package dev.lakeferry.format;

import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ReadOptions;
import java.io.InputStream;

/** Reads ranges of one sequential file, whose header it has parsed. Implementations are thread-safe. */
@FunctionalInterface
public interface SplitDecoder {
    /**
     * Opens a reader of {@code range}. Before the first batch, its {@link BatchReader#getResumePosition} is where it starts, with the
     * line {@link ResumePosition#UNKNOWN_LINE} if that is a guess. After the last batch, it is the start of the next record. Guessing
     * never fails on bad data.
     *
     * @param input the file from {@link SplitRange#getInputOffset} to its end
     */
    BatchReader openReader(InputStream input, SplitRange range, ReadOptions readOptions);

    /** Returns the typical ratio of decompressed to stored bytes, by which a split is reduced to have as many values as usual. */
    default int getCompressionRatio() {
        return 1;
    }
}
