package dev.lakeferry.data;

import dev.lakeferry.data.parse.ValueFormat;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the rows of one file in order, one batch at a time. */
public interface BatchReader extends AutoCloseable {
    /** Where a column's name comes from. */
    enum NameSource {
        FILE,
        /** The file names no columns, so they are {@code f0}, {@code f1} and so on. */
        POSITION,
        DIRECTORY
    }

    /**
     * Returns the columns of the next batch, with the file's names. Returns the same instance until the columns change.
     */
    Schema getSchema();

    default NameSource getNameSource(int column) {
        return NameSource.FILE;
    }

    SourceProperties getSourceProperties();

    /**
     * Returns the value format of {@code column}. The file's number format and literals do not apply to partition
     * directories.
     */
    default ValueFormat getValueFormat(int column) {
        return getNameSource(column) == NameSource.DIRECTORY
                ? getSourceProperties().valueFormat().forPartitionValue()
                : getSourceProperties().valueFormat();
    }

    /**
     * Fills {@code batch}, whose leading columns are this reader's. The batch may be empty if the schema has just
     * grown.
     *
     * @return false at the end of the file
     * @throws Failure.BadData naming the file, if reading cannot continue. An error that is confined to one record is
     *     {@linkplain Batch#rejectRow marked in the batch} instead.
     */
    boolean read(Batch batch);

    /**
     * Returns the position of the first unread record, or null if the format does not support resuming. If the reader of a split
     * has one, the engine checks that it starts where the split before it ends.
     */
    default @Nullable ResumePosition getResumePosition() {
        return null;
    }

    /** Returns how many records of each kind were skipped so far. */
    default Map<SkippedRecordKind, Long> getSkippedRecordCounts() {
        return Map.of();
    }

    /** Returns whether the columns of a record can depend on earlier records, so that the item must be read as one split. */
    default boolean needsSequentialRead() {
        return false;
    }

    /** Returns warnings about the input that was deferred and the assumptions that were made so far. */
    default List<String> getWarnings() {
        return List.of();
    }

    @Override
    void close();
}
