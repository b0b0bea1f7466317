package dev.lakeferry.connector.file.source;

import dev.lakeferry.data.ResumePosition;
import dev.lakeferry.format.SplitDecoder;
import dev.lakeferry.format.SplitRange;
import dev.lakeferry.spi.ledger.Checkpoint;
import dev.lakeferry.spi.source.SourceItem;
import dev.lakeferry.spi.source.Split;
import dev.lakeferry.spi.source.SplitResult;
import java.util.List;
import java.util.stream.LongStream;

/** A range of a sequential file that is neither compressed as a whole nor an append blob. */
record ByteRangeSplit(SourceItem item, SplitDecoder decoder, SplitRange range) implements Split {
    /** The checksum of the bytes from the start of the range to its end. */
    record Result(ContentChecksum checksum) implements SplitResult {}

    /** Divides {@code file} into ranges of equal size. */
    static List<Split> divide(SourceItem file, SplitDecoder decoder, long targetBytes) {
        long splitBytes = Math.ceilDiv(file.size(), Math.ceilDiv(file.size(), targetBytes));
        return LongStream.iterate(0, start -> start < file.size(), start -> start + splitBytes)
                .<Split>mapToObj(start -> new ByteRangeSplit(
                        file, decoder, new SplitRange(start, Math.min(start + splitBytes, file.size()), null)))
                .toList();
    }

    /** Returns the same checkpoint as one sequential read of {@code file}. */
    static Checkpoint combineResults(SourceItem file, List<SplitResult> results) {
        long checksum = 0;
        for (SplitResult result : results) {
            checksum = ((Result) result).checksum.combineWithPrefix(checksum);
        }
        return new Checkpoint(file.size(), ContentChecksum.formatWhole(checksum), null);
    }

    @Override
    public long getSizeBytes() {
        return range.end() - range.start();
    }

    @Override
    public Split withStart(ResumePosition start) {
        return new ByteRangeSplit(item, decoder, new SplitRange(range.start(), range.end(), start));
    }
}
