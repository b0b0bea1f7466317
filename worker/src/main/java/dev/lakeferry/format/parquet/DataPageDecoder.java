package dev.lakeferry.format.parquet;

import dev.lakeferry.io.LibraryCall;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Decodes the levels and the values of one data page of either version, a block of entries at a time. */
final class DataPageDecoder {
    private final ColumnDescriptor column;
    private final @Nullable PhysicalValues dictionary;
    private final @Nullable IntDecoder repetitions;
    private final @Nullable IntDecoder definitions;
    private final Encoding encoding;
    private final ByteBuffer body;
    private final int entryCount;

    /** An all-NULL page may have no value bytes, so this is opened on first use. */
    private @Nullable ValueDecoder values;

    private @Nullable LibraryDecoder prefixSource;

    /** {@code prefixSource} is the result of {@link #getPrefixSource} for the previous page. */
    DataPageDecoder(
            ColumnDescriptor column,
            PageReader.Page page,
            @Nullable PhysicalValues dictionary,
            @Nullable LibraryDecoder prefixSource)
            throws IOException {
        this.column = column;
        this.dictionary = dictionary;
        this.prefixSource = prefixSource;
        this.body = page.body();
        if (page.header().getType() == PageType.DATA_PAGE) {
            DataPageHeader header = PageReader.requireField(page.header().getData_page_header(), "data_page_header");
            entryCount = header.getNum_values();
            encoding = PageReader.requireField(header.getEncoding(), "encoding");
            repetitions = openLevelsV1(
                    column.getMaxRepetitionLevel(), header.getRepetition_level_encoding(), ValuesType.REPETITION_LEVEL);
            definitions = openLevelsV1(
                    column.getMaxDefinitionLevel(), header.getDefinition_level_encoding(), ValuesType.DEFINITION_LEVEL);
        } else {
            DataPageHeaderV2 header =
                    PageReader.requireField(page.header().getData_page_header_v2(), "data_page_header_v2");
            entryCount = header.getNum_values();
            encoding = PageReader.requireField(header.getEncoding(), "encoding");
            ByteBuffer levels = page.levels();
            int split = LibraryCall.requireInRange(
                    header.getRepetition_levels_byte_length(), levels.limit(), "the size of the repetition levels");
            repetitions = openLevelsV2(column.getMaxRepetitionLevel(), levels.slice(0, split));
            definitions = openLevelsV2(column.getMaxDefinitionLevel(), levels.slice(split, levels.limit() - split));
        }
    }

    private @Nullable IntDecoder openLevelsV1(int maxLevel, @Nullable Encoding levelEncoding, ValuesType kind)
            throws IOException {
        if (maxLevel == 0) {
            return null;
        }
        return levelEncoding == Encoding.RLE
                ? HybridDecoder.ofLengthPrefixed(body, getBitWidth(maxLevel))
                : LibraryDecoder.openLevels(
                        column, PageReader.requireField(levelEncoding, "level_encoding"), kind, entryCount, body);
    }

    private static @Nullable IntDecoder openLevelsV2(int maxLevel, ByteBuffer bytes) throws IOException {
        return maxLevel == 0 ? null : new HybridDecoder(bytes, getBitWidth(maxLevel));
    }

    private static int getBitWidth(int maxValue) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(maxValue);
    }

    int getEntryCount() {
        return entryCount;
    }

    /** Returns whether parquet-java decodes byte strings, which can exceed the page and can refer to it later. */
    boolean hasLibraryBinaries() {
        return PhysicalValues.isBinary(column.getPrimitiveType())
                && encoding != Encoding.PLAIN
                && encoding != Encoding.PLAIN_DICTIONARY
                && encoding != Encoding.RLE_DICTIONARY;
    }

    /** Returns the decoder whose last value can be the prefix of the next page's first value, or null. */
    @Nullable
    LibraryDecoder getPrefixSource() {
        return encoding == Encoding.DELTA_BYTE_ARRAY ? prefixSource : null;
    }

    /** Stores the next {@code to - from} entries in {@code block}. */
    void decode(EntryBlock block, int from, int to) throws IOException {
        if (repetitions != null) {
            repetitions.decode(block.repetitionLevels, from, to);
        }
        int maxLevel = column.getMaxDefinitionLevel();
        int valueEnd = to;
        if (definitions == null || definitions.skipRepeated(maxLevel, to - from)) {
            markPresentInBulk(block, maxLevel, from, to);
        } else {
            definitions.decode(block.definitionLevels, from, to);
            valueEnd -= markNullsInBulk(block.definitionLevels, maxLevel, block.nulls, from, to);
        }
        if (valueEnd > from) {
            values = values == null ? openValues(block) : values;
            values.decode(block.values, from, valueEnd);
        }
        block.mayHaveNulls = valueEnd < to || (from > 0 && block.mayHaveNulls);
        if (valueEnd < to) {
            block.values.insertNullsInBulk(block.nulls, from, valueEnd, to);
        }
    }

    private static void markPresentInBulk(EntryBlock block, int maxLevel, int from, int to) {
        Arrays.fill(block.definitionLevels, from, to, maxLevel);
        Arrays.fill(block.nulls, from, to, false);
    }

    /** Returns the number of NULLs. */
    private static int markNullsInBulk(int[] levels, int maxLevel, boolean[] nulls, int from, int to)
            throws IOException {
        int nullCount = 0;
        int signs = 0;
        for (int i = from; i < to; i++) {
            int missingLevels = maxLevel - levels[i];
            int isNull = -missingLevels >>> 31;
            nulls[i] = isNull != 0;
            nullCount += isNull;
            signs |= missingLevels;
        }
        if (signs < 0) {
            throw new IOException("a definition level exceeds the maximum of " + maxLevel);
        }
        return nullCount;
    }

    private ValueDecoder openValues(EntryBlock block) throws IOException {
        if (encoding == Encoding.PLAIN) {
            return new PlainDecoder(column.getPrimitiveType(), body);
        }
        if (encoding == Encoding.PLAIN_DICTIONARY || encoding == Encoding.RLE_DICTIONARY) {
            return new DictionaryDecoder(PageReader.requireField(dictionary, "dictionary"), body, block.workArray);
        }
        if (encoding == Encoding.RLE && column.getPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.BOOLEAN) {
            HybridDecoder bits = HybridDecoder.ofLengthPrefixed(body, 1);
            return (output, from, to) -> {
                bits.decode(block.workArray, from, to);
                for (int i = from; i < to; i++) {
                    output.numbers[i] = block.workArray[i] == 0 ? 0 : 1;
                }
            };
        }
        prefixSource = LibraryDecoder.open(column, encoding, entryCount, body, prefixSource);
        return prefixSource;
    }
}
