package dev.lakeferry.format.parquet.write;

import static dev.lakeferry.testkit.RandomTrials.runTrials;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.io.ByteArrayBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;
import org.junit.jupiter.api.Test;

class RleBitPackingEncoderTest {
    @Test
    void parquetJavaDecodesRunsAndPackedValues() {
        runTrials(1, 1000, random -> {
            int bitWidth = random.nextInt(1, 29);
            int[] values = new int[random.nextInt(1, 1500)];
            for (int from = 0; from < values.length; ) {
                int to = Math.min(values.length, from + (random.nextInt(40) == 0 ? random.nextInt(1, 80) : 1));
                Arrays.fill(values, from, to, random.nextInt(1 << bitWidth));
                from = to;
            }
            int first = random.nextInt(values.length);
            int end = random.nextInt(first, values.length) + 1;

            byte[] encoded = encodeValues(values, first, end, bitWidth, (byte) 0);

            assertThat(decodeValues(encoded, end - first, bitWidth)).isEqualTo(Arrays.copyOfRange(values, first, end));
            assertThat(encodeValues(values, first, end, bitWidth, (byte) -1))
                    .as("padding in a reused buffer")
                    .isEqualTo(encoded);
        });
    }

    @Test
    void encodesRepeatedValueAsOneRun() {
        int[] values = new int[1000];
        Arrays.fill(values, 5);

        assertThat(encodeValues(values, 0, values.length, 3, (byte) 0)).containsExactly(0xD0, 0x0F, 5);
    }

    private static byte[] encodeValues(int[] values, int from, int to, int bitWidth, byte staleByte) {
        ByteArrayBuilder output = new ByteArrayBuilder(8 * values.length + 64);
        Arrays.fill(output.getArray(), staleByte);
        RleBitPackingEncoder.write(values, from, to, bitWidth, output);
        return Arrays.copyOf(output.getArray(), output.getLength());
    }

    private static int[] decodeValues(byte[] encoded, int count, int bitWidth) {
        var decoder = new RunLengthBitPackingHybridDecoder(bitWidth, new ByteArrayInputStream(encoded));
        int[] values = new int[count];
        try {
            for (int i = 0; i < count; i++) {
                values[i] = decoder.readInt();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return values;
    }
}
