package dev.lakeferry.connector.delta.files;

import dev.lakeferry.connector.delta.log.AddFileEntry;
import dev.lakeferry.format.parquet.ParquetFile;
import dev.lakeferry.io.storage.StoredObject;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The row groups of a data file that start at or after the byte {@code start}, and before the byte {@code end}. A slice can be empty.
 *
 * @param sharedMetadata what the slices of a divided file have in common, or null for a whole file
 */
public record FileSlice(
        AddFileEntry entry, long start, long end, @Nullable Metadata sharedMetadata) {
    /** Fetches the version and the footer of a file once. This class is thread-safe. */
    public static final class Metadata {
        private @Nullable StoredObject object;
        private @Nullable ParquetFile parquetFile;

        synchronized StoredObject getObject(Supplier<StoredObject> loader) {
            object = object == null ? loader.get() : object;
            return object;
        }

        synchronized ParquetFile getParquetFile(Supplier<ParquetFile> loader) {
            parquetFile = parquetFile == null ? loader.get() : parquetFile;
            return parquetFile;
        }
    }

    public static FileSlice ofWholeFile(AddFileEntry entry) {
        return new FileSlice(entry, 0, Long.MAX_VALUE, null);
    }

    /** Divides a file into slices of equal size. The last one is unbounded, so that no row depends on the size in the log. */
    public static List<FileSlice> divide(AddFileEntry entry, int sliceCount) {
        Metadata metadata = new Metadata();
        long sliceBytes = entry.getSize() / sliceCount;
        return LongStream.range(0, sliceCount)
                .mapToObj(i -> new FileSlice(
                        entry, i * sliceBytes, i + 1 == sliceCount ? Long.MAX_VALUE : (i + 1) * sliceBytes, metadata))
                .toList();
    }

    public long getSizeBytes() {
        return Math.min(end, entry.getSize()) - start;
    }
}
