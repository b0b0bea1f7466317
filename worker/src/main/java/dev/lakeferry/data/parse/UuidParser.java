package dev.lakeferry.data.parse;

import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.Swar;
import dev.lakeferry.data.vector.UuidVector;
import java.util.HexFormat;

/** Parses 32 hexadecimal digits, with or without the four standard hyphens. */
public final class UuidParser implements ValueParser {
    /** The value of each byte as a hexadecimal digit, or -1. */
    private static final byte[] DIGIT_VALUES = new byte[256];

    static {
        for (int b = 0; b < DIGIT_VALUES.length; b++) {
            DIGIT_VALUES[b] = (byte) (HexFormat.isHexDigit(b) ? HexFormat.fromHexDigit(b) : -1);
        }
    }

    private final UuidVector values;

    public UuidParser(UuidVector values) {
        this.values = values;
    }

    @Override
    public ParseResult parse(byte[] bytes, int from, int to, int row) {
        boolean hasHyphens = to - from == 36;
        if (!hasHyphens && to - from != 32) {
            return ParseResult.INVALID_FORMAT;
        }
        int gap = hasHyphens ? 1 : 0;
        int second = from + 8 + gap;
        int third = second + 4 + gap;
        int fourth = third + 4 + gap;
        int fifth = fourth + 4 + gap;
        if (hasHyphens
                && (bytes[second - 1] != '-'
                        || bytes[third - 1] != '-'
                        || bytes[fourth - 1] != '-'
                        || bytes[fifth - 1] != '-')) {
            return ParseResult.INVALID_FORMAT;
        }
        long word0 = parseHexDigits(Swar.readWord(bytes, from));
        long word1 = parseHexDigits(joinGroups(bytes, second, third));
        long word2 = parseHexDigits(joinGroups(bytes, fourth, fifth));
        long word3 = parseHexDigits(Swar.readWord(bytes, fifth + 4));
        if ((word0 | word1 | word2 | word3) < 0) {
            return ParseResult.INVALID_FORMAT;
        }
        values.set(row, (word0 << 32) | word1, (word2 << 32) | word3);
        return ParseResult.SUCCESS;
    }

    @Override
    public int parseCanonicalInBulk(BytesVector text, int from, int to) {
        for (int row = from; row < to; row++) {
            if (text.isNull(row)) {
                values.setNull(row);
            } else if (parse(text.getBytes(), text.getStart(row), text.getEnd(row), row) != ParseResult.SUCCESS) {
                return row;
            }
        }
        return to;
    }

    /** Returns the four bytes at {@code first}, followed by the four bytes at {@code second}. */
    private static long joinGroups(byte[] bytes, int first, int second) {
        return (Swar.readWord(bytes, first) & 0xFFFF_FFFFL) | (Swar.readWord(bytes, second) << 32);
    }

    /** Returns the value of eight hexadecimal digits, or a negative value if {@code word} has another byte. */
    private static long parseHexDigits(long word) {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
            value = (value << 4) | DIGIT_VALUES[(int) (word >>> shift) & 0xFF];
        }
        return value;
    }
}
