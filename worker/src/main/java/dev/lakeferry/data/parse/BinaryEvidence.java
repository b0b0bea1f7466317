package dev.lakeferry.data.parse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lakeferry.api.stream.BinaryEncoding;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Counts the forms of one column's values, to tell base64 from hexadecimal. */
final class BinaryEvidence {
    /** One corrupt value among hexadecimal digests must not turn all the others into base64. */
    private static final int MAX_AMBIGUOUS_PER_BASE64_VALUE = 4;

    /** These placeholders for a missing value happen to be valid base64. */
    private static final Pattern PLACEHOLDER = Pattern.compile("(?i)null|none");

    private long prefixedCount;
    private long bareHexCount;
    private long ambiguousCount;
    private long base64Count;

    void observe(byte[] bytes, int from, int to) {
        switch (BinaryText.classify(bytes, from, to)) {
            case ESCAPED_HEX, PREFIXED_HEX -> prefixedCount++;
            case BARE_HEX -> bareHexCount++;
            case AMBIGUOUS -> ambiguousCount++;
            case OTHER -> base64Count += isPaddedBase64(bytes, from, to) ? 1 : 0;
        }
    }

    private static boolean isPaddedBase64(byte[] bytes, int from, int to) {
        if ((to - from) % 4 != 0) {
            return false;
        }
        for (int index = from; index < to; index++) {
            byte digit = bytes[index];
            if (!Character.isLetterOrDigit(digit) && digit != '+' && digit != '/' && (digit != '=' || index < to - 2)) {
                return false;
            }
        }
        return to - from > 4
                || !PLACEHOLDER.matcher(new String(bytes, from, 4, ISO_8859_1)).matches();
    }

    /** Returns the encoding of the values that have no prefix, or null if the column does not determine it. */
    @Nullable
    BinaryEncoding findEncoding() {
        if (bareHexCount > 0) {
            return base64Count == 0 ? BinaryEncoding.HEX : null;
        }
        return base64Count > 0 && ambiguousCount <= base64Count * MAX_AMBIGUOUS_PER_BASE64_VALUE
                ? BinaryEncoding.BASE64
                : null;
    }

    /** Returns whether base64 values outnumber prefixed ones, so that {@code 0x} may be the start of base64 by chance. */
    boolean isMostlyBase64() {
        return base64Count > prefixedCount;
    }
}
