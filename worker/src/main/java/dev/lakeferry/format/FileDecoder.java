package dev.lakeferry.format;

import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.parse.ValueFormat;
import dev.lakeferry.io.ReadRange;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/** Opens the files of one format with the options of one Stream. Implementations are thread-safe. */
public sealed interface FileDecoder {
    /** Returns the literals for true, false and NULL in the text of a file. */
    default ValueFormat.Literals getLiterals() {
        return ValueFormat.Literals.DEFAULT;
    }

    /** A format that is read from its first byte to its last, and can be resumed after a file has grown. */
    non-sealed interface Sequential extends FileDecoder {
        /** Opens a non-empty file. {@code input} has its stored bytes, which may be compressed as a whole. */
        BatchReader openReader(
                SourceProperties properties, InputStream input, ReadOptions readOptions, ReadRange readRange);

        /** Parses the header at the start of {@code input}. Returns empty if the file cannot be read in ranges, for example if it is compressed. */
        default Optional<SplitDecoder> createSplitDecoder(
                SourceProperties properties, InputStream input, ReadOptions readOptions) {
            return Optional.empty();
        }

        /** Returns the ratio of a file's size to that of its values, by which a split is enlarged to have as many values as usual. */
        default int getSizeFactor() {
            return 1;
        }

        /**
         * Returns the ASCII characters with which a complete record can end. The result is empty for a format whose
         * reader detects a truncated record itself.
         */
        default String getRecordTerminators() {
            return "";
        }
    }

    /** A format whose reader seeks, for example to a footer. */
    non-sealed interface RandomAccess extends FileDecoder {
        /** Opens a non-empty file. If the file is compressed as a whole, {@code input} has the decompressed bytes. */
        BatchReader openReader(SourceProperties properties, RandomAccessInput input, ReadOptions readOptions);

        /**
         * Divides the file into splits with about {@code targetBytes} of values each, in row order and with ascending offsets. It
         * declares the same ranges to {@code input} as {@link #openReader}. Returns an empty list if the file must be read as a whole.
         */
        List<RandomAccessSplit> planSplits(
                SourceProperties properties, RandomAccessInput input, ReadOptions readOptions, long targetBytes);
    }
}
