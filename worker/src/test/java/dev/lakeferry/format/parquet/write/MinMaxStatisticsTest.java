package dev.lakeferry.format.parquet.write;

import static dev.lakeferry.testkit.RandomTrials.runTrials;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.DoubleVector;
import dev.lakeferry.data.vector.LongVector;
import dev.lakeferry.data.vector.Vector;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.parquet.format.Statistics;
import org.junit.jupiter.api.Test;

class MinMaxStatisticsTest {
    private static final double[] FLOATS = {
        Double.NEGATIVE_INFINITY,
        -2.5,
        -0.5,
        -0.0,
        0.0,
        0.25,
        3,
        Double.POSITIVE_INFINITY,
        Double.NaN,
        Double.longBitsToDouble(-1)
    };
    private static final byte[] BYTES = {0, 'a', -1};

    @Test
    void ordersFloatsAndOmitsBoundsWithNan() {
        runTrials(1, 2000, random -> {
            Scalar type = random.nextBoolean() ? Scalar.FLOAT32 : Scalar.FLOAT64;
            double[] numbers = random.ints(random.nextInt(1, 4), 0, FLOATS.length)
                    .mapToDouble(index -> FLOATS[index])
                    .toArray();
            DoubleVector vector = (DoubleVector) Vector.of(type, numbers.length);
            for (int row = 0; row < numbers.length; row++) {
                vector.set(row, numbers[row]);
            }
            double min = Arrays.stream(numbers).min().orElseThrow();
            double max = Arrays.stream(numbers).max().orElseThrow();

            Statistics statistics = computeStatistics(type, vector, numbers.length);

            assertThat(statistics.getMin_value()).isEqualTo(encodeFloat(type, min == 0 ? -0.0 : min));
            assertThat(statistics.getMax_value()).isEqualTo(encodeFloat(type, max == 0 ? 0.0 : max));
        });
    }

    @Test
    void ordersIntegersAcrossSlices() {
        runTrials(2, 20, random -> {
            int[] numbers = random.ints(random.nextInt(1, 10_000)).toArray();
            LongVector vector = (LongVector) Vector.of(Scalar.INT32, numbers.length);
            for (int row = 0; row < numbers.length; row++) {
                vector.set(row, numbers[row]);
            }

            Statistics statistics = computeStatistics(Scalar.INT32, vector, numbers.length);

            assertThat(statistics.bufferForMin_value().order(LITTLE_ENDIAN).getInt())
                    .isEqualTo(Arrays.stream(numbers).min().orElseThrow());
            assertThat(statistics.bufferForMax_value().order(LITTLE_ENDIAN).getInt())
                    .isEqualTo(Arrays.stream(numbers).max().orElseThrow());
        });
    }

    @Test
    void ordersByteStringsWithEqualPrefixes() {
        runTrials(3, 2000, random -> {
            byte prefixByte = BYTES[random.nextInt(BYTES.length)];
            List<byte[]> strings = Stream.generate(() -> {
                        byte[] bytes = new byte[random.nextInt(12)];
                        for (int i = 0; i < bytes.length; i++) {
                            bytes[i] = i < 7 ? prefixByte : BYTES[random.nextInt(BYTES.length)];
                        }
                        return bytes;
                    })
                    .limit(random.nextInt(1, 6))
                    .toList();
            BytesVector vector = new BytesVector(strings.size());
            for (int row = 0; row < strings.size(); row++) {
                vector.put(row, strings.get(row), 0, strings.get(row).length);
            }

            Statistics statistics = computeStatistics(Scalar.BINARY, vector, strings.size());

            assertThat(statistics.getMin_value()).isEqualTo(Collections.min(strings, Arrays::compareUnsigned));
            assertThat(statistics.getMax_value()).isEqualTo(Collections.max(strings, Arrays::compareUnsigned));
        });
    }

    private static Statistics computeStatistics(DataType type, Vector vector, int rowCount) {
        SchemaElements schema =
                new SchemaElements(new DataType.Struct(List.of(new DataType.Field("value", type))), Map.of());
        LeafColumnBuffer buffer = new LeafColumnBuffer(schema.getLeaves().getFirst());
        buffer.addRows(vector, 0, rowCount);
        return MinMaxStatistics.of(buffer, rowCount, null);
    }

    /** Returns null for NaN. */
    private static byte[] encodeFloat(Scalar type, double value) {
        if (Double.isNaN(value)) {
            return null;
        }
        return type == Scalar.FLOAT32
                ? ByteBuffer.allocate(Float.BYTES)
                        .order(LITTLE_ENDIAN)
                        .putFloat((float) value)
                        .array()
                : ByteBuffer.allocate(Double.BYTES)
                        .order(LITTLE_ENDIAN)
                        .putDouble(value)
                        .array();
    }
}
