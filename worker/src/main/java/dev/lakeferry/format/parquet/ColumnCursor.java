package dev.lakeferry.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.format.RandomAccessInput;
import dev.lakeferry.io.FormatLimits;
import java.io.IOException;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/**
 * Iterates over the entries of one primitive column. Each has a repetition level, a definition level and, at the
 * maximum definition level, a value. The cursor decodes a block of entries at a time, which a caller can consume one
 * by one or in runs.
 */
final class ColumnCursor {
    private static final int END_OF_CHUNK = -1;

    private final int chunkIndex;
    private final ColumnDescriptor column;
    private final EntryBlock block;
    private @Nullable PageReader pages;
    private @Nullable PhysicalValues dictionary;
    private @Nullable DataPageDecoder page;

    /** The index of the current entry in the block. It equals {@link #end} only at the end of the chunk. */
    private int index;

    private int end;
    private int undecodedPageEntries;
    private long undecodedChunkEntries;

    /** {@code chunkIndex} is the index of the column's chunk in each row group. */
    ColumnCursor(int chunkIndex, ColumnDescriptor column, int blockCapacity) {
        this.chunkIndex = chunkIndex;
        this.column = column;
        this.block = new EntryBlock(column, blockCapacity);
    }

    boolean isBinary() {
        return PhysicalValues.isBinary(column.getPrimitiveType());
    }

    ParquetFooter.Chunk getChunk(ParquetFooter.RowGroup group) {
        return group.chunks().get(chunkIndex);
    }

    void open(RandomAccessInput file, ParquetFooter.RowGroup group, PageMemory memory) throws IOException {
        pages = new PageReader(file, getChunk(group), memory);
        undecodedChunkEntries = getChunk(group).valueCount();
        undecodedPageEntries = 0;
        decodeNextBlock();
    }

    /** Releases the chunk, all of whose entries must have been read. */
    void finish() throws IOException {
        if (index < end) {
            throw new IOException("a column has more values than rows");
        }
        releasePage();
        if (pages != null) {
            pages.releasePages();
        }
        pages = null;
        dictionary = null;
    }

    /** Returns the repetition level: the depth of the list that the entry continues, or 0 if it starts a row. */
    int getRepetitionLevel() {
        return index < end ? block.repetitionLevels[index] : 0;
    }

    /** Returns the definition level: the number of optional and repeated fields in the path that are present. */
    int getDefinitionLevel() {
        return index < end ? block.definitionLevels[index] : END_OF_CHUNK;
    }

    boolean hasValue() {
        return index < end && !block.nulls[index];
    }

    /** Returns the current value in the form of {@link PhysicalValues#numbers}. */
    long getNumber() {
        return block.values.numbers[index];
    }

    int getLength() {
        return block.values.getLength(index);
    }

    /** Copies the current byte string to {@code output}, and may overwrite up to 16 bytes after it. */
    void copyBytes(byte[] output, int offset) {
        block.values.copyBytes(index, output, offset);
    }

    byte[] copyBytes() {
        byte[] bytes = new byte[getLength()];
        copyBytes(bytes, 0);
        return bytes;
    }

    /** Returns the block, whose contents are valid until the cursor advances. */
    EntryBlock getBlock() {
        return block;
    }

    /** Returns the index of the current entry in the block. */
    int getIndex() {
        return index;
    }

    /** Returns the number of entries in the block from the current one on, which is at least 1. */
    int countDecodedEntries() throws IOException {
        if (index == end) {
            throw new IOException("a column has fewer values than rows");
        }
        return end - index;
    }

    /** Decodes further entries of the page if the block is mostly consumed, so that the next run is not short. */
    void refillBlock() throws IOException {
        if (undecodedPageEntries > 0 && end - index < block.getCapacity() / 2) {
            block.moveToStart(index, end - index);
            end -= index;
            index = 0;
            fillBlock();
        }
    }

    void advance() throws IOException {
        advance(1);
    }

    /** Skips {@code count} entries, at most {@link #countDecodedEntries}. */
    void advance(int count) throws IOException {
        if (count == countDecodedEntries()) {
            decodeNextBlock();
        } else {
            index += count;
        }
    }

    private void decodeNextBlock() throws IOException {
        index = 0;
        end = 0;
        block.values.binaries = null;
        if (undecodedChunkEntries > 0) {
            while (undecodedPageEntries <= 0) {
                readPage();
            }
            fillBlock();
        }
    }

    private void fillBlock() throws IOException {
        int limit = end + Math.min(block.getCapacity() - end, undecodedPageEntries);
        if (!requireNonNull(page).hasLibraryBinaries()) {
            decodeEntries(limit - end);
            return;
        }
        // Values that share prefixes can be far larger than their page, so the block is also limited in bytes.
        while (end < limit && block.countBytes(0, end) < FormatLimits.TARGET_BATCH_BYTES / 4) {
            decodeEntries(1);
        }
    }

    private void decodeEntries(int count) throws IOException {
        requireNonNull(page).decode(block, end, end + count);
        block.sumLengthsInBulk(end, end + count);
        end += count;
        undecodedPageEntries -= count;
        undecodedChunkEntries -= count;
    }

    private void readPage() throws IOException {
        LibraryDecoder prefixSource = page == null ? null : page.getPrefixSource();
        releasePage();
        PageReader.Page next = requireNonNull(pages).readNextPage();
        switch (PageReader.requireField(next.header().getType(), "type")) {
            case DICTIONARY_PAGE -> readDictionary(next);
            case DATA_PAGE, DATA_PAGE_V2 -> {
                page = new DataPageDecoder(column, next, dictionary, prefixSource);
                undecodedPageEntries = (int) Math.min(page.getEntryCount(), undecodedChunkEntries);
                if (page.hasLibraryBinaries()) {
                    pages.preventBufferReuse();
                }
            }
            case INDEX_PAGE -> {}
        }
    }

    private void readDictionary(PageReader.Page dictionaryPage) throws IOException {
        DictionaryPageHeader header =
                PageReader.requireField(dictionaryPage.header().getDictionary_page_header(), "dictionary_page_header");
        if (header.getEncoding() != Encoding.PLAIN && header.getEncoding() != Encoding.PLAIN_DICTIONARY) {
            throw new IOException("a dictionary has the encoding " + header.getEncoding());
        }
        dictionary = DictionaryDecoder.readDictionary(
                column.getPrimitiveType(), dictionaryPage.body(), header.getNum_values());
    }

    /** Drops all references to the data page, so that it and the next one need not fit in the heap together. */
    private void releasePage() {
        page = null;
        block.values.buffer = new byte[0];
    }
}
