package dev.lakeferry.format.parquet;

import dev.lakeferry.io.LibraryCall;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.schema.PrimitiveType;

/** Decodes a data page that stores indexes into the dictionary of its column chunk. */
final class DictionaryDecoder implements ValueDecoder {
    private final PhysicalValues dictionary;
    private final HybridDecoder indexDecoder;
    private final int[] indexes;

    /** {@code indexes} is a work array with the capacity of the output. */
    DictionaryDecoder(PhysicalValues dictionary, ByteBuffer input, int[] indexes) throws IOException {
        int bitWidth = input.hasRemaining() ? input.get() : -1;
        this.dictionary = dictionary;
        this.indexDecoder = new HybridDecoder(input, bitWidth);
        this.indexes = indexes;
    }

    /** Decodes the {@code valueCount} values of a dictionary page. */
    static PhysicalValues readDictionary(PrimitiveType type, ByteBuffer page, int valueCount) throws IOException {
        LibraryCall.requireInRange(
                valueCount, page.remaining() / PlainDecoder.getMinValueBytes(type), "the size of a dictionary");
        PhysicalValues dictionary = new PhysicalValues(type, valueCount);
        new PlainDecoder(type, page).decode(dictionary, 0, valueCount);
        return dictionary;
    }

    @Override
    public void decode(PhysicalValues output, int from, int to) throws IOException {
        indexDecoder.decode(indexes, from, to);
        output.buffer = dictionary.buffer;
        output.isContiguous = false;
        if (output.numbers.length > 0) {
            lookUpNumbersInBulk(output.numbers, from, to);
        } else {
            lookUpRangesInBulk(output.starts, output.ends, from, to);
        }
    }

    private void lookUpNumbersInBulk(long[] output, int from, int to) throws IOException {
        long[] numbers = dictionary.numbers;
        for (int i = from; i < to; i++) {
            output[i] = numbers[requireIndex(indexes[i], numbers.length)];
        }
    }

    private void lookUpRangesInBulk(int[] outputStarts, int[] outputEnds, int from, int to) throws IOException {
        int[] starts = dictionary.starts;
        int[] ends = dictionary.ends;
        for (int i = from; i < to; i++) {
            int index = requireIndex(indexes[i], starts.length);
            outputStarts[i] = starts[index];
            outputEnds[i] = ends[index];
        }
    }

    private static int requireIndex(int index, int size) throws IOException {
        if (index < 0 || index >= size) {
            throw new IOException("the dictionary index is %d, expected less than %d".formatted(index, size));
        }
        return index;
    }
}
