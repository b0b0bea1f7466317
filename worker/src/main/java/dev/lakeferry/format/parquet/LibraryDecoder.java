package dev.lakeferry.format.parquet;

import dev.lakeferry.io.LibraryCall;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.values.RequiresPreviousReader;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the less common encodings with parquet-java, and converts the unchecked exceptions with which it reports a
 * corrupt page to {@link IOException}.
 */
record LibraryDecoder(PrimitiveTypeName type, ValuesReader reader) implements ValueDecoder {
    /** {@code previous} is the decoder of an earlier page, from which early versions of parquet-mr carried a prefix over. */
    static LibraryDecoder open(
            ColumnDescriptor column,
            org.apache.parquet.format.Encoding encoding,
            int entryCount,
            ByteBuffer input,
            @Nullable LibraryDecoder previous)
            throws IOException {
        return LibraryCall.decode(() -> {
            ValuesReader reader = Encoding.valueOf(encoding.name()).getValuesReader(column, ValuesType.VALUES);
            if (previous != null && previous.hasPrefixes() && reader instanceof RequiresPreviousReader next) {
                next.setPreviousReader(previous.reader);
            }
            reader.initFromPage(entryCount, ByteBufferInputStream.wrap(input.slice()));
            return new LibraryDecoder(column.getPrimitiveType().getPrimitiveTypeName(), reader);
        });
    }

    /** Opens levels in a deprecated encoding, and advances {@code input} past them. */
    static IntDecoder openLevels(
            ColumnDescriptor column,
            org.apache.parquet.format.Encoding encoding,
            ValuesType kind,
            int entryCount,
            ByteBuffer input)
            throws IOException {
        ValuesReader reader = LibraryCall.decode(() -> {
            ValuesReader levels = Encoding.valueOf(encoding.name()).getValuesReader(column, kind);
            ByteBufferInputStream stream = ByteBufferInputStream.wrap(input.slice());
            levels.initFromPage(entryCount, stream);
            input.position(input.limit() - stream.available());
            return levels;
        });
        return (output, from, to) -> LibraryCall.decode(() -> {
            for (int i = from; i < to; i++) {
                output[i] = reader.readInteger();
            }
            return output;
        });
    }

    boolean hasPrefixes() {
        return reader instanceof RequiresPreviousReader;
    }

    @Override
    public void decode(PhysicalValues output, int from, int to) throws IOException {
        try {
            for (int i = from; i < to; i++) {
                switch (type) {
                    case BOOLEAN -> output.numbers[i] = reader.readBoolean() ? 1 : 0;
                    case INT32 -> output.numbers[i] = reader.readInteger();
                    case INT64 -> output.numbers[i] = reader.readLong();
                    case FLOAT -> output.numbers[i] = Float.floatToRawIntBits(reader.readFloat());
                    case DOUBLE -> output.numbers[i] = Double.doubleToRawLongBits(reader.readDouble());
                    case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 -> setBinary(output, i, reader.readBytes());
                }
            }
        } catch (RuntimeException e) {
            throw new IOException(e);
        }
    }

    private static void setBinary(PhysicalValues output, int index, Binary value) {
        if (output.binaries == null) {
            output.binaries = new Binary[output.starts.length];
            Arrays.fill(output.binaries, Binary.EMPTY);
            output.isContiguous = false;
        }
        output.binaries[index] = value.copy();
        output.starts[index] = 0;
        output.ends[index] = Objects.checkIndex(value.length(), Integer.MAX_VALUE);
    }
}
