package dev.lakeferry.connector.file.source;

import static dev.lakeferry.format.SpecFields.toCharacter;

import dev.lakeferry.api.TimeZones;
import dev.lakeferry.api.stream.DatePatterns;
import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.api.stream.FilesSpec;
import dev.lakeferry.common.Messages;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.path.FileSelection;
import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.parse.ValueFormat;
import dev.lakeferry.format.FileDecoder;
import dev.lakeferry.format.FormatRegistry;
import dev.lakeferry.format.RandomAccessInput;
import dev.lakeferry.format.RandomAccessSplit;
import dev.lakeferry.format.SplitDecoder;
import dev.lakeferry.io.ReadRange;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.io.storage.StoredObject;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates the reader for each file of a Stream. This class is thread-safe. */
public final class FileReaderFactory {
    private final FilesSpec files;
    /** The format of all files, or empty to derive it from each file name. */
    private final Optional<FileFormat> explicitFormat;

    private final List<DateTimeFormatter> datePatterns;
    /** Filled on demand, so that a run loads only the formats that it reads. */
    private final Map<FileFormat, FileDecoder> decoders = new ConcurrentHashMap<>();

    private final WorkerContext workerContext;

    public FileReaderFactory(FilesSpec files, WorkerContext workerContext) {
        this.workerContext = workerContext;
        this.files = files;
        this.explicitFormat = Optional.ofNullable(files.format())
                .or(() -> FileSelection.findHint(files.path()).map(FileSelection.Hint::format));
        this.datePatterns = Stream.of(files.timestampFormat(), files.dateFormat())
                .filter(Objects::nonNull)
                .map(DatePatterns::parse)
                .toList();
    }

    boolean needsRandomAccess(String path) {
        return findDecoder(path) instanceof FileDecoder.RandomAccess;
    }

    /** Returns whether a text file that ends with {@code lastBlock} may end in the middle of a record. */
    boolean isUnterminated(String path, ByteBuffer lastBlock) {
        String terminators =
                findDecoder(path) instanceof FileDecoder.Sequential decoder ? decoder.getRecordTerminators() : "";
        int index = lastBlock.limit() - 1;
        // In little-endian UTF-16 and UTF-32, an ASCII character ends with zero bytes.
        while (index > 0 && lastBlock.get(index) == 0) {
            index--;
        }
        return !terminators.isEmpty() && terminators.indexOf(lastBlock.get(index)) < 0;
    }

    /** Opens a file that is empty or has a sequential format. */
    BatchReader createReader(
            String root, StoredObject object, InputStream input, ReadOptions readOptions, ReadRange readRange) {
        FileFormat format = requireFormat(root, object);
        SourceProperties properties = createSourceProperties(root + object.path(), format);
        return withPartitionColumns(
                object,
                object.size() == 0
                        ? new EmptyFileReader(properties)
                        : ((FileDecoder.Sequential) getDecoder(format))
                                .openReader(properties, input, readOptions, readRange));
    }

    /** Returns the stored size of a split of the file at {@code path}, or empty if its format is unknown. */
    Optional<Long> findSplitBytes(String path, long targetBytes) {
        return Optional.ofNullable(findDecoder(path))
                .map(decoder -> decoder instanceof FileDecoder.Sequential sequential
                        ? targetBytes * sequential.getSizeFactor()
                        : targetBytes);
    }

    /** Reads the header of a file in a sequential format. Returns empty if the file cannot be read in ranges. */
    Optional<SplitDecoder> createSplitDecoder(
            String root, StoredObject object, InputStream input, ReadOptions readOptions) {
        FileFormat format = requireFormat(root, object);
        return ((FileDecoder.Sequential) getDecoder(format))
                .createSplitDecoder(createSourceProperties(root + object.path(), format), input, readOptions);
    }

    /** Opens a non-empty file whose format needs random access. */
    BatchReader createRandomAccessReader(
            String root, StoredObject object, RandomAccessInput input, ReadOptions readOptions) {
        FileFormat format = requireFormat(root, object);
        SourceProperties properties = createSourceProperties(root + object.path(), format);
        return withPartitionColumns(
                object, ((FileDecoder.RandomAccess) getDecoder(format)).openReader(properties, input, readOptions));
    }

    /** Reads the metadata of a file whose format needs random access. Returns no split if it must be read as a whole. */
    List<RandomAccessSplit> planRandomAccessSplits(
            String root, StoredObject object, RandomAccessInput input, ReadOptions readOptions, long targetBytes) {
        FileFormat format = requireFormat(root, object);
        return ((FileDecoder.RandomAccess) getDecoder(format))
                .planSplits(createSourceProperties(root + object.path(), format), input, readOptions, targetBytes);
    }

    private Optional<FileFormat> findFormat(String path) {
        return explicitFormat.or(() -> FormatRegistry.findFormat(path));
    }

    private FileFormat requireFormat(String root, StoredObject object) {
        return findFormat(object.path())
                .orElseThrow(() -> new Failure.Misconfigured(
                        ErrorCode.FILE_FORMAT_UNKNOWN,
                        ("cannot infer the format of %s from its name. Set files.format to %s; "
                                        + "or if it is not a data file, narrow files.path or set files.exclude")
                                .formatted(
                                        root + object.path(), Messages.joinAlternatives(FileFormat.listSpecNames()))));
    }

    private @Nullable FileDecoder findDecoder(String path) {
        return findFormat(path).map(this::getDecoder).orElse(null);
    }

    private FileDecoder getDecoder(FileFormat format) {
        return decoders.computeIfAbsent(
                format, _ -> FormatRegistry.getFactory(format).createDecoder(files, workerContext));
    }

    private SourceProperties createSourceProperties(String file, FileFormat format) {
        // The separators are CSV options, but they apply to the strings of every format.
        return new SourceProperties(
                file,
                format,
                new ValueFormat(
                        toCharacter(files.csv().decimalSeparator()),
                        toCharacter(files.csv().thousandsSeparator()),
                        datePatterns,
                        files.timeZone() == null ? null : TimeZones.parse(files.timeZone()),
                        getDecoder(format).getLiterals(),
                        files.binaryEncoding()));
    }

    /** Adds the partition columns to the reader of a split. The readers of whole files have them already. */
    BatchReader withPartitionColumns(StoredObject object, BatchReader reader) {
        return files.usesHivePartitioning() ? HivePartitionReader.wrapReader(reader, object.path()) : reader;
    }
}
