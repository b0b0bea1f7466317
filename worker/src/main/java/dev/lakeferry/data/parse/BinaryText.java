package dev.lakeferry.data.parse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Base64;
import java.util.HexFormat;

/** The forms that the text of a binary value can have. Hexadecimal digits are also base64 digits, so they overlap. */
enum BinaryText {
    /** {@code \x} and any text, which is never base64. */
    ESCAPED_HEX,
    /** {@code 0x} and pairs of hexadecimal digits. */
    PREFIXED_HEX,
    /** Pairs of hexadecimal digits that no base64 encoder writes, because the last group has stray bits. */
    BARE_HEX,
    /** Hexadecimal digits that can also be base64, or {@code 0x} and text that is not hexadecimal. */
    AMBIGUOUS,
    /** Any other text, which is base64 or invalid. */
    OTHER;

    static final int PREFIX_LENGTH = 2;

    /** Classifies the non-empty text between {@code from} and {@code to}. */
    static BinaryText classify(byte[] bytes, int from, int to) {
        if (to - from >= PREFIX_LENGTH && (bytes[from + 1] == 'x' || bytes[from + 1] == 'X')) {
            if (bytes[from] == '\\') {
                return ESCAPED_HEX;
            }
            if (bytes[from] == '0') {
                return (to - from) % 2 == 0 && isHexDigits(bytes, from + PREFIX_LENGTH, to) ? PREFIXED_HEX : AMBIGUOUS;
            }
        }
        if (!isHexDigits(bytes, from, to)) {
            return OTHER;
        }
        return (to - from) % 4 == 2 && bytes[to - 1] != 'A' ? BARE_HEX : AMBIGUOUS;
    }

    private static boolean isHexDigits(byte[] bytes, int from, int to) {
        for (int index = from; index < to; index++) {
            if (!HexFormat.isHexDigit(bytes[index])) {
                return false;
            }
        }
        return true;
    }

    /** Returns base64, or {@code \x} and hexadecimal if that base64 would be read back as a {@code 0x} literal. */
    static String encode(byte[] value) {
        byte[] base64 = Base64.getEncoder().encode(value);
        return base64.length > 0 && classify(base64, 0, base64.length) == PREFIXED_HEX
                ? "\\x" + HexFormat.of().formatHex(value)
                : new String(base64, ISO_8859_1);
    }
}
