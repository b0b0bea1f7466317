package dev.lakeferry.connector.lakehouse.rewrite;

import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.io.ByteArrayBuilder;
import dev.lakeferry.io.sort.SortKey;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collection;
import java.util.function.Consumer;

/**
 * A new row of a merge, serialized as its sequence number, key, latestBy value, column set id and column values. The
 * key and the latestBy value are length-prefixed sort keys.
 *
 * @param sequenceNumber the number of new rows that preceded it
 * @param bytes the whole serialized record
 */
record UpsertRecord(
        long sequenceNumber,
        ByteBuffer key,
        ByteBuffer latestBy,
        int columnSetId,
        ByteBuffer values,
        ByteBuffer bytes) {
    /**
     * Writes everything except the column values, and returns the hash of the key. The sequence number is set later.
     */
    static long writeHeader(
            Batch batch,
            int row,
            KeyEncoder keyEncoder,
            int[] key,
            int latestBy,
            int columnSetId,
            ByteArrayBuilder out) {
        out.writeNumber(0, Long.BYTES);
        int keyStart = out.reserve(Integer.BYTES) + Integer.BYTES;
        keyEncoder.write(batch, key, row, out);
        long hash = KeyBloomFilter.hashKey(out, keyStart);
        setLength(out, keyStart);
        int latestStart = out.reserve(Integer.BYTES) + Integer.BYTES;
        if (latestBy >= 0) {
            SortKey.write(batch.getSchema().getColumn(latestBy).type(), batch.getVector(latestBy), row, out);
        }
        setLength(out, latestStart);
        out.writeNumber(columnSetId, Integer.BYTES);
        return hash;
    }

    private static void setLength(ByteArrayBuilder out, int start) {
        wrapLittleEndian(out).putInt(start - Integer.BYTES, out.getLength() - start);
    }

    static void setSequenceNumber(ByteArrayBuilder out, int start, long sequenceNumber) {
        wrapLittleEndian(out).putLong(start, sequenceNumber);
    }

    private static ByteBuffer wrapLittleEndian(ByteArrayBuilder out) {
        return ByteBuffer.wrap(out.getArray()).order(ByteOrder.LITTLE_ENDIAN);
    }

    static UpsertRecord read(ByteBuffer record) {
        ByteBuffer bytes = record.slice();
        return new UpsertRecord(
                record.getLong(),
                readLengthPrefixed(record),
                readLengthPrefixed(record),
                record.getInt(),
                record,
                bytes);
    }

    private static ByteBuffer readLengthPrefixed(ByteBuffer record) {
        int length = record.getInt();
        ByteBuffer field = record.slice(record.position(), length).order(ByteOrder.LITTLE_ENDIAN);
        record.position(record.position() + length);
        return field;
    }

    static void writeAll(Collection<UpsertRecord> updates, ByteArrayBuilder out) {
        out.setLength(0);
        for (UpsertRecord update : updates) {
            out.writeNumber(update.bytes.remaining(), Integer.BYTES);
            out.write(update.bytes.array(), update.bytes.arrayOffset(), update.bytes.remaining());
        }
    }

    static void readAll(ByteBuffer record, Consumer<UpsertRecord> consumer) {
        while (record.hasRemaining()) {
            consumer.accept(read(readLengthPrefixed(record)));
        }
    }

    boolean isNoOlderThan(ByteBuffer other) {
        int from = latestBy.arrayOffset();
        int otherFrom = other.arrayOffset();
        return Arrays.compareUnsigned(
                        latestBy.array(),
                        from,
                        from + latestBy.remaining(),
                        other.array(),
                        otherFrom,
                        otherFrom + other.remaining())
                >= 0;
    }
}
