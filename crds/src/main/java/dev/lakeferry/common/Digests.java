package dev.lakeferry.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

public final class Digests {
    private Digests() {}

    public static byte[] computeSha256(String text) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JVM has SHA-256", e);
        }
    }

    /** Returns the first {@code digitCount} hexadecimal digits of the SHA-256 digest of {@code text}. */
    public static String computeHexDigest(String text, int digitCount) {
        return HexFormat.of().formatHex(computeSha256(text)).substring(0, digitCount);
    }

    /** Returns a digest of the JSON of {@code value}, as 16 hexadecimal digits. */
    public static String computeJsonDigest(Object value) {
        return computeHexDigest(Json.write(value), 16);
    }
}
