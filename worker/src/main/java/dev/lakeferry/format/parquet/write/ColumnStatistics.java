package dev.lakeferry.format.parquet.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * The file-level statistics of a primitive column that is not inside a list or a map.
 *
 * @param min a {@code Long}, {@code Double}, {@code BigDecimal} or {@code String}; null if it is unknown
 */
public record ColumnStatistics(
        List<String> path,
        DataType type,
        long nullCount,
        @Nullable Object min,
        @Nullable Object max) {
    static ColumnStatistics of(SchemaElements.Leaf leaf, List<ColumnMetaData> chunks) {
        long nullCount = chunks.stream()
                .mapToLong(chunk -> getStatistics(chunk).getNull_count())
                .sum();
        List<Statistics> bounds = chunks.stream()
                .filter(chunk -> getStatistics(chunk).getNull_count() < chunk.getNum_values())
                .map(ColumnStatistics::getStatistics)
                .toList();
        boolean ordered = leaf.type() != Scalar.BOOLEAN && leaf.type() != Scalar.BINARY && leaf.type() != Scalar.UUID;
        if (!ordered || bounds.isEmpty() || !bounds.stream().allMatch(Statistics::isSetMin_value)) {
            return new ColumnStatistics(leaf.path(), leaf.type(), nullCount, null, null);
        }
        List<byte[]> sorted = bounds.stream()
                .flatMap(chunkStatistics -> Stream.of(
                        requireNonNull(chunkStatistics.getMin_value()), requireNonNull(chunkStatistics.getMax_value())))
                .sorted(createComparator(leaf))
                .toList();
        return new ColumnStatistics(
                leaf.path(),
                leaf.type(),
                nullCount,
                decodeValue(leaf, sorted.getFirst()),
                decodeValue(leaf, sorted.getLast()));
    }

    private static Statistics getStatistics(ColumnMetaData chunk) {
        return requireNonNull(chunk.getStatistics());
    }

    private static Comparator<byte[]> createComparator(SchemaElements.Leaf leaf) {
        return switch (leaf.physicalType()) {
            case BYTE_ARRAY -> Arrays::compareUnsigned;
            case FLOAT, DOUBLE -> Comparator.comparingDouble(ColumnStatistics::decodeFloatingPoint);
            default -> Comparator.comparing(ColumnStatistics::decodeInteger);
        };
    }

    private static Object decodeValue(SchemaElements.Leaf leaf, byte[] plain) {
        return switch (leaf.type()) {
            case DataType.Decimal decimal -> new BigDecimal(decodeInteger(plain), decimal.scale());
            case Scalar.FLOAT32, Scalar.FLOAT64 -> Double.valueOf(decodeFloatingPoint(plain));
            case Scalar.STRING, Scalar.JSON -> new String(plain, UTF_8);
            default -> Long.valueOf(decodeInteger(plain).longValue());
        };
    }

    private static double decodeFloatingPoint(byte[] plain) {
        ByteBuffer bytes = ByteBuffer.wrap(plain).order(ByteOrder.LITTLE_ENDIAN);
        return plain.length == Float.BYTES ? bytes.getFloat() : bytes.getDouble();
    }

    private static BigInteger decodeInteger(byte[] plain) {
        ByteBuffer bytes = ByteBuffer.wrap(plain).order(ByteOrder.LITTLE_ENDIAN);
        return plain.length == SchemaElements.WIDE_BYTES
                ? new BigInteger(plain)
                : BigInteger.valueOf(plain.length == Integer.BYTES ? bytes.getInt() : bytes.getLong());
    }
}
