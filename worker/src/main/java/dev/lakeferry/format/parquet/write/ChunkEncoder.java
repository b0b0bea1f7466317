package dev.lakeferry.format.parquet.write;

import dev.lakeferry.data.vector.Swar;
import dev.lakeferry.io.ByteArrayBuilder;
import dev.lakeferry.io.compression.CompressionType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Encodes one column of a row group into compressed version 1 pages, which all readers support. Not thread-safe. */
final class ChunkEncoder {
    private static final int PAGE_BYTES = 512 * 1024;
    private static final int PAGE_ENTRIES = 64 * 1024;

    private final CompressionType preferredCodec;

    /** A larger chunk is stored uncompressed, because compression needs three more copies of it in memory. */
    private final long maxCompressibleBytes;

    // The buffers are reused, unless a very large value has enlarged them.
    private final ValueDictionary dictionaryBuffer = new ValueDictionary();
    private ByteArrayBuilder pageBuffer = new ByteArrayBuilder(0);
    private ByteArrayBuilder compressionBuffer = new ByteArrayBuilder(0);

    ChunkEncoder(CompressionType codec, long maxCompressibleBytes) {
        this.preferredCodec = codec;
        this.maxCompressibleBytes = maxCompressibleBytes;
    }

    /**
     * Appends the pages of {@code values} to {@code pages}, and returns their metadata, with offsets relative to the first page. A chunk of more than
     * {@code maxCompressibleBytes} refers to the bytes of {@code values}, which must then not be reused.
     */
    ColumnMetaData encode(LeafColumnBuffer values, PageStore pages) throws IOException {
        ColumnMetaData metadata = new PageWriter(values, pages).writeChunk();
        if (pageBuffer.getArray().length > 8 * PAGE_BYTES) {
            pageBuffer = new ByteArrayBuilder(0);
            compressionBuffer = new ByteArrayBuilder(0);
        }
        return metadata;
    }

    private final class PageWriter {
        private final LeafColumnBuffer values;
        private final SchemaElements.Leaf leaf;
        private final CompressionType codec;
        private final @Nullable ValueDictionary dictionary;
        private final boolean isOversized;
        private final PageStore pages;
        private final ByteArrayBuilder body = pageBuffer;
        private final ByteArrayBuilder compressed = compressionBuffer;
        private long uncompressedSize;
        private long compressedSize;

        PageWriter(LeafColumnBuffer values, PageStore pages) {
            this.values = values;
            this.pages = pages;
            this.leaf = values.getLeaf();
            List<ValueRuns.Run> runs = values.storeRunValues();
            this.isOversized = runs.isEmpty()
                    && leaf.physicalType() == Type.BYTE_ARRAY
                    && values.getValueOffset(values.getValueCount()) > maxCompressibleBytes + 4L * PAGE_BYTES;
            this.codec = isOversized ? CompressionType.NONE : preferredCodec;
            if (runs.isEmpty()) {
                this.dictionary =
                        !isOversized && leaf.physicalType() != Type.BOOLEAN && dictionaryBuffer.buildIfSmaller(values)
                                ? dictionaryBuffer
                                : null;
            } else {
                dictionaryBuffer.buildFromRuns(values, runs);
                this.dictionary = dictionaryBuffer;
            }
        }

        ColumnMetaData writeChunk() throws IOException {
            ColumnMetaData metadata = new ColumnMetaData()
                    .setType(leaf.physicalType())
                    .setPath_in_schema(leaf.path())
                    .setNum_values(values.getEntryCount())
                    .setCodec(
                            codec == CompressionType.NONE
                                    ? CompressionCodec.UNCOMPRESSED
                                    : CompressionCodec.valueOf(codec.name()));
            if (dictionary == null) {
                metadata.setEncodings(List.of(Encoding.PLAIN, Encoding.RLE))
                        .setStatistics(MinMaxStatistics.of(values, values.getValueCount(), null));
            } else {
                metadata.setEncodings(List.of(Encoding.PLAIN, Encoding.RLE, Encoding.RLE_DICTIONARY))
                        .setStatistics(
                                MinMaxStatistics.of(values, dictionary.size(), dictionary.getFirstValueIndexes()))
                        .setDictionary_page_offset(0);
                writeDictionary(dictionary);
            }
            metadata.setData_page_offset(compressedSize);
            writeDataPages();
            return metadata.setTotal_uncompressed_size(uncompressedSize).setTotal_compressed_size(compressedSize);
        }

        private void writeDictionary(ValueDictionary valueDictionary) throws IOException {
            values.copyValuesInBulk(valueDictionary.getFirstValueIndexes(), valueDictionary.size(), body);
            finishPage(
                    new PageHeader()
                            .setType(PageType.DICTIONARY_PAGE)
                            .setDictionary_page_header(
                                    new DictionaryPageHeader(valueDictionary.size(), Encoding.PLAIN)),
                    ByteBuffer.allocate(0));
        }

        /** Returns the end index of the page, which must be at a row boundary. */
        private int findEndOfPage(int first, int targetEntryCount) {
            int end = Math.min(first + targetEntryCount, values.getEntryCount());
            while (leaf.maxRepetition() > 0 && end < values.getEntryCount() && values.getRepetitionLevels()[end] > 0) {
                end++;
            }
            return end;
        }

        private void writeDataPages() throws IOException {
            long plainBytes = dictionary != null ? 0 : values.getValueOffset(values.getValueCount());
            int entriesPerPage =
                    Math.clamp((long) PAGE_BYTES * values.getEntryCount() / (plainBytes + 1), 1, PAGE_ENTRIES);

            int entry = 0;
            int value = 0;
            while (entry < values.getEntryCount()) {
                int firstEntry = entry;
                int firstValue = value;
                entry = findEndOfPage(firstEntry, entriesPerPage);
                value += values.countValuesInBulk(firstEntry, entry);
                writeLevels(values.getRepetitionLevels(), firstEntry, entry, leaf.maxRepetition());
                writeLevels(values.getDefinitionLevels(), firstEntry, entry, leaf.maxDefinition());
                int plainStart = isOversized ? values.getValueOffset(firstValue) : 0;
                if (!isOversized) {
                    writeValues(firstValue, value);
                }
                finishPage(
                        new PageHeader()
                                .setType(PageType.DATA_PAGE)
                                .setData_page_header(new DataPageHeader(
                                        entry - firstEntry,
                                        dictionary == null ? Encoding.PLAIN : Encoding.RLE_DICTIONARY,
                                        Encoding.RLE,
                                        Encoding.RLE)),
                        ByteBuffer.wrap(
                                values.getBytes(),
                                plainStart,
                                isOversized ? values.getValueOffset(value) - plainStart : 0));
            }
        }

        private void writeLevels(short[] levels, int from, int to, int max) {
            if (max == 0) {
                return;
            }
            ByteArrayBuilder runs = new ByteArrayBuilder(0);
            int bitWidth = Integer.SIZE - Integer.numberOfLeadingZeros(max);
            if (leaf.maxRepetition() == 0 && values.getValueCount() == values.getEntryCount()) {
                RleBitPackingEncoder.writeRleRun(max, to - from, bitWidth, runs);
            } else {
                RleBitPackingEncoder.writeLevels(levels, from, to, bitWidth, runs);
            }
            body.writeNumber(runs.getLength(), Integer.BYTES);
            body.write(runs.getArray(), 0, runs.getLength());
        }

        private void writeValues(int from, int to) {
            if (dictionary != null) {
                body.write(dictionary.getIdBitWidth());
                RleBitPackingEncoder.write(dictionary.getIds(), from, to, dictionary.getIdBitWidth(), body);
            } else if (leaf.physicalType() == Type.BOOLEAN) {
                writeBooleansInBulk(from, to);
            } else {
                writePlain(from, to);
            }
        }

        private void writeBooleansInBulk(int from, int to) {
            int position = body.reserve(Math.ceilDiv(to - from, Byte.SIZE));
            for (int first = from; first < to; first += Byte.SIZE) {
                body.getArray()[position++] =
                        (byte) Swar.toBitMask(Swar.readPartialWord(values.getBytes(), first, to) << 7);
            }
        }

        private void writePlain(int from, int to) {
            body.write(
                    values.getBytes(),
                    values.getValueOffset(from),
                    values.getValueOffset(to) - values.getValueOffset(from));
        }

        /** The tail follows the body without being copied or compressed. */
        private void finishPage(PageHeader header, ByteBuffer tail) throws IOException {
            compressed.setLength(0);
            codec.compress(body, compressed);
            CRC32 checksum = new CRC32();
            checksum.update(compressed.getArray(), 0, compressed.getLength());
            checksum.update(tail.duplicate());
            ByteArrayBuilder headerBytes = new ByteArrayBuilder(64);
            Util.writePageHeader(
                    header.setUncompressed_page_size(body.getLength() + tail.remaining())
                            .setCompressed_page_size(compressed.getLength() + tail.remaining())
                            .setCrc((int) checksum.getValue()),
                    headerBytes);
            uncompressedSize += headerBytes.getLength() + body.getLength() + tail.remaining();
            compressedSize += headerBytes.getLength() + compressed.getLength() + tail.remaining();
            pages.appendCopy(headerBytes.getArray(), headerBytes.getLength());
            pages.appendCopy(compressed.getArray(), compressed.getLength());
            pages.appendReference(tail);
            body.setLength(0);
        }
    }
}
