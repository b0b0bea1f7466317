package dev.lakeferry.format.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.format.RandomAccessInput;
import dev.lakeferry.io.FormatException;
import dev.lakeferry.io.FormatLimits;
import dev.lakeferry.io.LibraryCall;
import dev.lakeferry.io.compression.CompressionType;
import dev.lakeferry.io.context.MemoryManager;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.EncryptionAlgorithm;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.schema.MessageType;

/**
 * The schema and the column chunk locations of a file. Statistics are discarded, since they can be most of a footer.
 */
record ParquetFooter(
        MessageType schema,
        List<RowGroup> rowGroups,
        JulianCalendarRebaser calendar,
        Map<Integer, DataType.Scalar> stringEncodedTypes) {
    private static final String MAGIC = "PAR1";
    private static final String ENCRYPTED_MAGIC = "PARE";
    private static final int TRAILER_BYTES = 8;

    /** Large enough for the first request to contain most footers. */
    private static final int TAIL_BYTES = 64 * 1024;

    /** Before version 1.2.9, parquet-mr left the header of the dictionary page out of a chunk's size. */
    private static final int UNCOUNTED_HEADER_BYTES = 100;

    /** At least one row of a file, stored together: a chunk for each primitive in the schema. */
    record RowGroup(long rowCount, List<Chunk> chunks) {}

    /**
     * The pages of one column in a row group.
     *
     * @param declaredEnd the offset before which every page starts
     * @param end the offset before which every page ends, allowing for an uncounted dictionary page header
     * @param dataPageCount the number of data pages, or 1 if the writer does not state it
     */
    record Chunk(
            long start,
            long declaredEnd,
            long end,
            long valueCount,
            long uncompressedBytes,
            long dataPageCount,
            CompressionType codec) {
        /** Returns the approximate size of the decoded values. Encoded values can be far smaller than those of a vector. */
        long estimateValueBytes() {
            return Math.max(uncompressedBytes, Long.BYTES * valueCount);
        }

        long estimatePageBytes() {
            return uncompressedBytes / dataPageCount;
        }
    }

    /**
     * Reads the footer. Unless {@code namesById} is empty, a field with an ID gets the mapped name, or a placeholder
     * name if its ID is not mapped.
     */
    static ParquetFooter read(RandomAccessInput file, Map<Integer, String> namesById, MemoryManager memoryManager)
            throws IOException {
        Collector collector = new Collector(file.getSize());
        byte[] footer = readFooterBytes(file, memoryManager);
        LibraryCall.decode(() -> {
            Util.readFileMetaData(new ByteArrayInputStream(footer), collector);
            return collector;
        });
        if (!namesById.isEmpty()) {
            collector.elements.stream()
                    .filter(SchemaElement::isSetField_id)
                    .forEach(field ->
                            field.setName(namesById.getOrDefault(field.getField_id(), "field " + field.getField_id())));
        }
        try {
            FileMetaData schemaOnlyMetadata = new FileMetaData(1, collector.elements, 0, List.of());
            MessageType schema = LibraryCall.decode(() -> new ParquetMetadataConverter()
                    .fromParquetMetadata(schemaOnlyMetadata)
                    .getFileMetaData()
                    .getSchema());
            int columnCount = LibraryCall.decode(schema::getPaths).size();
            if (collector.rowGroups.stream().anyMatch(group -> group.chunks().size() < columnCount)) {
                throw new IOException("a row group has fewer than %d column chunks".formatted(columnCount));
            }
            return new ParquetFooter(
                    schema,
                    collector.rowGroups,
                    LibraryCall.decode(() -> JulianCalendarRebaser.of(collector.sparkMetadata)),
                    StringEncodedTypes.findTypes(schema, collector.typeEntries));
        } catch (StackOverflowError e) {
            throw new FormatException(ErrorCode.FORMAT_LIMIT_EXCEEDED, "its schema " + FormatLimits.TOO_DEEP);
        }
    }

    private static byte[] readFooterBytes(RandomAccessInput file, MemoryManager memoryManager) throws IOException {
        int tailSize = (int) Math.min(TAIL_BYTES, file.getSize());
        byte[] tail = file.fetch(file.getSize() - tailSize, tailSize);
        String magic =
                tailSize < TRAILER_BYTES ? "" : new String(tail, tailSize - MAGIC.length(), MAGIC.length(), US_ASCII);
        if (magic.equals(ENCRYPTED_MAGIC)) {
            throw createEncryptedFileError();
        }
        if (!magic.equals(MAGIC)) {
            throw new FormatException(
                    ErrorCode.CORRUPT_FILE,
                    "the Parquet magic bytes are missing at the end of the file, so it is truncated, or not in the format that its name or files.format specifies");
        }
        int end = tailSize - TRAILER_BYTES;
        int length = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt(end);
        long start = file.getSize() - TRAILER_BYTES - length;
        if (length < 0 || start < 0) {
            throw new IOException("the footer length exceeds the file size");
        }
        if (length > memoryManager.getMaxBlockBytes()) {
            throw FormatLimits.createMemoryLimitError("its Parquet footer has", memoryManager.getMaxBlockBytes());
        }
        file.prefetchRange(start, file.getSize() - start);
        return length <= end ? Arrays.copyOfRange(tail, end - length, end) : file.fetch(start, length);
    }

    private static FormatException createEncryptedFileError() {
        return new FormatException(
                ErrorCode.FILE_FEATURE_UNSUPPORTED,
                "it is encrypted, and Lakeferry has no keys. Write it without Parquet's encryption");
    }

    private static final class Collector extends Util.FileMetaDataConsumer {
        private final long fileSize;
        private final List<RowGroup> rowGroups = new ArrayList<>();
        private final Map<String, String> sparkMetadata = new HashMap<>();
        private final Map<String, String> typeEntries = new HashMap<>();
        private List<SchemaElement> elements = List.of();

        Collector(long fileSize) {
            this.fileSize = fileSize;
        }

        @Override
        public void setSchema(List<SchemaElement> schema) {
            elements = schema;
        }

        @Override
        public void addRowGroup(org.apache.parquet.format.RowGroup group) {
            List<Chunk> chunks = requireNonNull(group.getColumns()).stream()
                    .map(this::toChunk)
                    .toList();
            if (group.getNum_rows() > 0) {
                rowGroups.add(new RowGroup(group.getNum_rows(), chunks));
            }
        }

        private Chunk toChunk(ColumnChunk chunk) {
            if (chunk.isSetCrypto_metadata()) {
                throw createEncryptedFileError();
            }
            if (StringUtils.isNotEmpty(chunk.getFile_path())) {
                throw new FormatException(
                        ErrorCode.FILE_FEATURE_UNSUPPORTED,
                        "it is a summary file that only references other Parquet files. Exclude it with files.exclude");
            }
            ColumnMetaData metadata = requireNonNull(chunk.getMeta_data());
            // Writers put 0 for a page that is not there.
            long start = LongStream.of(metadata.getDictionary_page_offset(), metadata.getData_page_offset())
                    .filter(offset -> offset > 0)
                    .min()
                    .orElse(0);
            long declaredEnd = start + metadata.getTotal_compressed_size();
            long end = Math.min(declaredEnd + UNCOUNTED_HEADER_BYTES, fileSize);
            Objects.checkFromToIndex(start, end, fileSize);
            return new Chunk(
                    start,
                    declaredEnd,
                    end,
                    metadata.getNum_values(),
                    metadata.getTotal_uncompressed_size(),
                    countDataPages(metadata),
                    switch (requireNonNull(metadata.getCodec())) {
                        case UNCOMPRESSED -> CompressionType.NONE;
                        case SNAPPY -> CompressionType.SNAPPY;
                        case GZIP -> CompressionType.GZIP;
                        case LZO -> CompressionType.LZO_HADOOP;
                        case BROTLI -> CompressionType.BROTLI;
                        case LZ4 -> CompressionType.LZ4_HADOOP;
                        case ZSTD -> CompressionType.ZSTD;
                        case LZ4_RAW -> CompressionType.LZ4;
                    });
        }

        private static long countDataPages(ColumnMetaData metadata) {
            long count = 0;
            for (PageEncodingStats pages :
                    requireNonNullElse(metadata.getEncoding_stats(), List.<PageEncodingStats>of())) {
                count += pages.getPage_type() == PageType.DICTIONARY_PAGE ? 0 : pages.getCount();
            }
            return Math.max(count, 1);
        }

        @Override
        public void setVersion(int version) {}

        @Override
        public void setNumRows(long rowCount) {}

        @Override
        public void addKeyValueMetaData(KeyValue pair) {
            if (JulianCalendarRebaser.isCalendarKey(String.valueOf(pair.getKey()))) {
                sparkMetadata.put(pair.getKey(), requireNonNullElse(pair.getValue(), ""));
            } else if (String.valueOf(pair.getKey()).startsWith(StringEncodedTypes.KEY_PREFIX)) {
                typeEntries.put(pair.getKey(), requireNonNullElse(pair.getValue(), ""));
            }
        }

        @Override
        public void setCreatedBy(String writer) {}

        @Override
        public void setEncryptionAlgorithm(EncryptionAlgorithm algorithm) {}

        @Override
        public void setFooterSigningKeyMetadata(byte[] key) {}
    }
}
