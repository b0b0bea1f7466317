package dev.lakeferry.format;

import static dev.lakeferry.io.context.TestWorkerContext.WORKER_CONTEXT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.api.stream.FilesSpec;
import dev.lakeferry.api.sync.FilesDestinationSpec;
import dev.lakeferry.api.sync.FilesDestinationSpec.Compression;
import dev.lakeferry.common.Json;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.parse.ValueFormat;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.io.ReadRange;
import dev.lakeferry.io.RowRange;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The behavior that every {@link FormatFactory} must have. Each format has one subclass. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class FormatContract {
    private static final String FILE_NAME = "sample-file";

    /** The length of the longest magic number. A shorter file has no recognizable format. */
    private static final int MAGIC_LENGTH = 4;

    private final FileFormat format;

    protected FormatContract(FileFormat format) {
        this.format = format;
    }

    protected abstract List<Compression> listCompressions();

    /** Returns the compressions with which a checksum covers the values in a file. */
    protected abstract List<Compression> listChecksummedCompressions();

    /** Returns whether a file has a trailer, so that no proper prefix of it is a valid file. */
    protected abstract boolean hasTrailer(Compression compression);

    /** Returns whether the reader can tell a truncated last record from a complete one. */
    protected boolean detectsPartialRecord() {
        return true;
    }

    /** Returns whether the reader omits the columns that are not requested. */
    protected boolean omitsUnrequestedColumns() {
        return true;
    }

    /** Returns the length of the metadata at the start of {@code file}, which no checksum covers. */
    protected int getHeaderLength(byte[] file) {
        return MAGIC_LENGTH;
    }

    /** Returns the length of the metadata at the end of {@code file}, which no checksum covers. */
    protected int getFooterLength(byte[] file) {
        return 0;
    }

    /** Returns a file without checksums, so that a corrupt byte reaches the value decoders. */
    protected byte[] createFileWithoutChecksums() throws Exception {
        return encodeFile(SampleRows.createBatch(SampleRows.ROW_COUNT), Compression.NONE);
    }

    /** Encodes {@code rows} in several chunks. A read-only format overrides this method. */
    protected byte[] encodeFile(Batch rows, Compression compression) throws IOException {
        return encodeFile(format, rows, compression);
    }

    protected static byte[] encodeFile(FileFormat format, Batch rows, Compression compression) throws IOException {
        FilesDestinationSpec spec = Json.read(
                "{\"format\": \"%s\", \"compression\": \"%s\"}"
                        .formatted(format.name(), compression.name())
                        .toLowerCase(Locale.ROOT),
                FilesDestinationSpec.class);
        return writeChunks(
                FormatRegistry.getFactory(format)
                        .createEncoderFactory(spec, WORKER_CONTEXT)
                        .createEncoder(rows.getSchema(), false),
                rows);
    }

    private static <C> byte[] writeChunks(FileEncoder<C> encoder, Batch rows) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (FileEncoder.Output<C> output = encoder.open(file)) {
            for (RowRange range : RowRange.of(rows).split(3)) {
                FileEncoder.ChunkBuilder<C> builder = encoder.createChunkBuilder(Long.MAX_VALUE);
                builder.append(range, (chunk, _) -> output.write(chunk));
                builder.flush((chunk, _) -> output.write(chunk));
            }
            output.finish();
        }
        return file.toByteArray();
    }

    @ParameterizedTest
    @MethodSource("listCompressions")
    void roundTripsEveryTypeAndNull(Compression compression) throws IOException {
        int rowCount = 3000;
        byte[] file = encodeFile(SampleRows.createBatch(rowCount), compression);

        assertSampleRows(readRows(file, ReadOptions.ALL_COLUMNS), rowCount, "the file");
        if (compression != Compression.NONE) {
            assertThat(file.length).isLessThan(encodeFile(SampleRows.createBatch(rowCount), Compression.NONE).length);
        }
    }

    @ParameterizedTest
    @MethodSource("listCompressions")
    void roundTripsFileWithoutRows(Compression compression) throws IOException {
        assertThat(readRows(encodeFile(SampleRows.createBatch(0), compression), ReadOptions.ALL_COLUMNS))
                .isEmpty();
    }

    @Test
    void readsRequestedColumns() throws IOException {
        Set<String> requestedColumns = Set.of("int64", "list", "uuid");
        byte[] file = encodeFile(SampleRows.createBatch(SampleRows.ROW_COUNT), Compression.NONE);

        List<Map<String, String>> rows = readRows(file, ReadOptions.of(requestedColumns::contains));

        if (!omitsUnrequestedColumns()) {
            rows.forEach(row -> row.keySet().retainAll(requestedColumns));
        }
        List<Map<String, String>> expectedRows = SampleRows.listRows(SampleRows.ROW_COUNT);
        expectedRows.forEach(row -> row.keySet().retainAll(requestedColumns));
        assertThat(rows).containsExactlyElementsOf(expectedRows);
    }

    @ParameterizedTest
    @MethodSource("listCompressions")
    void rejectsTruncatedFileOrReadsItsLeadingRows(Compression compression) throws IOException {
        byte[] file = encodeFile(SampleRows.createBatch(SampleRows.ROW_COUNT), compression);

        for (int length = MAGIC_LENGTH; length < file.length; length += length < file.length - 40 ? 7 : 1) {
            Optional<List<Map<String, String>>> result = tryReadRows(Arrays.copyOf(file, length));
            if (hasTrailer(compression)) {
                assertThat(result).as("the first %d bytes", length).isEmpty();
            } else if (result.isPresent()) {
                List<Map<String, String>> rows = result.get();
                int rowCount = Math.max(rows.size() - (detectsPartialRecord() ? 0 : 1), 0);
                assertSampleRows(rows.subList(0, rowCount), rowCount, "the first %d bytes".formatted(length));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("listChecksummedCompressions")
    void returnsNoWrongRowsFromCorruptData(Compression compression) throws IOException {
        byte[] file = encodeFile(SampleRows.createBatch(SampleRows.ROW_COUNT), compression);
        Random random = new Random(1);

        for (int index = getHeaderLength(file); index < file.length - getFooterLength(file); index++) {
            byte[] corrupt = file.clone();
            corrupt[index] ^= (byte) (1 << random.nextInt(Byte.SIZE));
            String description = "byte %d changed from %d to %d".formatted(index, file[index], corrupt[index]);
            tryReadRows(corrupt).ifPresent(rows -> assertSampleRows(rows, SampleRows.ROW_COUNT, description));
        }
    }

    @Test
    void reportsUndecodableInputAsBadData() throws Exception {
        byte[] file = createFileWithoutChecksums();
        Random random = new Random(1);
        int failureCount = 0;

        for (int i = 0; i < 1500; i++) {
            byte[] corrupt = file.clone();
            corrupt[random.nextInt(corrupt.length)] = (byte) random.nextInt();
            failureCount += tryReadRows(corrupt).isEmpty() ? 1 : 0;
        }
        assertThat(failureCount).isGreaterThan(100);
    }

    @Test
    void reportsADefectAsAnInternalErrorWithItsCause() throws IOException {
        byte[] file = encodeFile(SampleRows.createBatch(SampleRows.ROW_COUNT), Compression.NONE);
        try (BatchReader reader = openReader(file, ReadOptions.ALL_COLUMNS)) {
            // A batch without the reader's columns makes Lakeferry's own code throw.
            assertThatThrownBy(() -> reader.read(new Batch(new Schema(List.of()))))
                    .isInstanceOf(Failure.Internal.class)
                    .hasCauseInstanceOf(IndexOutOfBoundsException.class);
        }
    }

    private static void assertSampleRows(List<Map<String, String>> rows, int rowCount, String description) {
        assertThat(rows.size()).as("%s: the row count", description).isEqualTo(rowCount);
        List<Map<String, String>> expectedRows = SampleRows.listRows(rowCount);
        for (int i = 0; i < rowCount; i++) {
            assertThat(rows.get(i))
                    .as("%s: row %d", description, i)
                    .containsExactlyInAnyOrderEntriesOf(expectedRows.get(i));
        }
    }

    private List<Map<String, String>> readRows(byte[] file, ReadOptions options) throws IOException {
        List<String> errors = new ArrayList<>();
        List<Map<String, String>> rows = readRows(file, options, errors);
        assertThat(errors).isEmpty();
        return rows;
    }

    /** Returns the rows, or nothing if the file, a record or a value is rejected as bad data. */
    private Optional<List<Map<String, String>>> tryReadRows(byte[] file) throws IOException {
        List<String> errors = new ArrayList<>();
        try {
            List<Map<String, String>> rows = readRows(file, ReadOptions.ALL_COLUMNS, errors);
            return errors.isEmpty() ? Optional.of(rows) : Optional.empty();
        } catch (Failure.BadData e) {
            assertThat(e).hasMessageContaining(FILE_NAME);
            return Optional.empty();
        }
    }

    private List<Map<String, String>> readRows(byte[] file, ReadOptions options, List<String> errors)
            throws IOException {
        List<Map<String, String>> rows = new ArrayList<>();
        try (BatchReader reader = openReader(file, options)) {
            for (Batch batch = new Batch(reader.getSchema(), 64);
                    reader.read(batch);
                    batch = new Batch(reader.getSchema(), 64)) {
                rows.addAll(SampleRows.formatRows(batch, errors));
            }
        }
        return rows;
    }

    private BatchReader openReader(byte[] file, ReadOptions options) throws IOException {
        SourceProperties properties = new SourceProperties(FILE_NAME, format, ValueFormat.DEFAULT);
        return switch (FormatRegistry.getFactory(format)
                .createDecoder(Json.read("{\"path\": \"*\"}", FilesSpec.class), WORKER_CONTEXT)) {
            case FileDecoder.Sequential decoder ->
                decoder.openReader(properties, new ByteArrayInputStream(file), options, ReadRange.ENTIRE_FILE);
            case FileDecoder.RandomAccess decoder ->
                decoder.openReader(properties, RandomAccessInput.of(file), options);
        };
    }
}
