package dev.lakeferry.data.vector;

import static dev.lakeferry.testkit.RandomTrials.runTrials;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

class Utf8Test {
    private static final List<String> FRAGMENTS = List.of("a", "abcdefgh", "é", "東", "😀");
    private static final int[] BOUNDARY_BYTES = {
        0, 'a', 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC1, 0xC2, 0xDF, 0xE0, 0xE1, 0xED, 0xEF, 0xF0, 0xF1,
        0xF4, 0xF5, 0xFF
    };

    @Test
    void matchesJdkDecoderOnBoundaryBytes() {
        byte[] text = "123456789....".getBytes(UTF_8);
        for (int n = 0; n < Math.powExact(BOUNDARY_BYTES.length, 4); n++) {
            for (int i = 0; i < 4; i++) {
                text[9 + i] =
                        (byte) BOUNDARY_BYTES[n / Math.powExact(BOUNDARY_BYTES.length, i) % BOUNDARY_BYTES.length];
            }
            assertThat(Utf8.findFirstInvalidByte(text, 0, text.length))
                    .isEqualTo(findErrorWithJdk(text, 0, text.length));
        }
    }

    @Test
    void matchesJdkDecoderOnAnyRange() {
        runTrials(1, 5000, random -> {
            byte[] text = random.ints(12, 0, FRAGMENTS.size())
                    .mapToObj(FRAGMENTS::get)
                    .collect(joining())
                    .getBytes(UTF_8);
            text[random.nextInt(text.length)] ^= (byte) (random.nextInt(2) << random.nextInt(Byte.SIZE));
            int from = random.nextInt(4);
            int to = random.nextInt(from, text.length + 1);

            assertThat(Utf8.findFirstInvalidByte(text, from, to)).isEqualTo(findErrorWithJdk(text, from, to));
        });
    }

    @Test
    void findsInvalidByteAtEitherEndOfSpan() {
        BytesVector text = new BytesVector(3);
        text.setSharedBuffer(new byte[] {-1, 'a', 'b', -1});
        text.setRange(0, 2, 3);
        text.setRange(1, 1, 2);
        text.setRange(2, 0, 4, true);
        assertThat(text.isValidUtf8SpanInBulk(3)).isTrue();

        text.setRange(2, 0, 1);
        assertThat(text.isValidUtf8SpanInBulk(3)).isFalse();
        text.setRange(2, 3, 4);
        assertThat(text.isValidUtf8SpanInBulk(3)).isFalse();
    }

    @Test
    void acceptsSpanOnlyIfEachValueIsValid() {
        runTrials(2, 5000, random -> {
            byte[] bytes = random.ints(6, 0, FRAGMENTS.size())
                    .mapToObj(FRAGMENTS::get)
                    .collect(joining())
                    .getBytes(UTF_8);
            int[] bounds = random.ints(4, 0, bytes.length + 1).sorted().toArray();
            BytesVector text = new BytesVector(2);
            text.setSharedBuffer(bytes);
            text.setRange(0, bounds[0], bounds[1]);
            text.setRange(1, bounds[2], bounds[3]);
            boolean isValid = findErrorWithJdk(bytes, bounds[0], bounds[1]) < 0
                    && findErrorWithJdk(bytes, bounds[2], bounds[3]) < 0;

            // An empty value inside a character is valid, but may fail the test of the span.
            if (bounds[0] < bounds[1] && bounds[2] < bounds[3]) {
                assertThat(text.isValidUtf8SpanInBulk(2)).isEqualTo(isValid);
            } else {
                assertThat(isValid || !text.isValidUtf8SpanInBulk(2)).isTrue();
            }
        });
    }

    private static int findErrorWithJdk(byte[] text, int from, int to) {
        ByteBuffer input = ByteBuffer.wrap(text, from, to - from);
        return UTF_8.newDecoder()
                        .decode(input, CharBuffer.allocate(text.length), true)
                        .isError()
                ? input.position()
                : -1;
    }
}
