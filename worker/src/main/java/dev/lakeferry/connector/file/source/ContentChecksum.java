package dev.lakeferry.connector.file.source;

import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.Optional;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** A 64-bit checksum that concatenates CRC32C and CRC32, both of which are hardware-accelerated. */
final class ContentChecksum {
    /** The number of bytes checked at each end of an append blob, to recognize it without reading all of it. */
    static final int END_BYTES = 64 * 1024;

    private static final String WHOLE_PREFIX = "crc32c+crc32:";
    private static final String ENDS_PREFIX = "ends-crc32c+crc32:";

    private static final String SEGMENTS_PREFIX = "grains-crc32c+crc32:";

    /** The generator polynomials, in the reflected bit order of the CRC values. */
    private static final int CRC32C_POLYNOMIAL = 0x82F63B78;

    private static final int CRC32_POLYNOMIAL = 0xEDB88320;

    private final CRC32C high = new CRC32C();
    private final CRC32 low = new CRC32();
    private final String label;
    private final long headEnd;
    private final long tailStart;
    private final long size;
    private long coveredBytes;

    private ContentChecksum(String label, long headEnd, long size) {
        this(label, headEnd, Math.max(headEnd, size - END_BYTES), size);
    }

    private ContentChecksum(String label, long headEnd, long tailStart, long size) {
        this.label = label;
        this.headEnd = headEnd;
        this.tailStart = tailStart;
        this.size = size;
    }

    static ContentChecksum ofWhole(long size) {
        return new ContentChecksum(WHOLE_PREFIX, size, size);
    }

    /** Covers the bytes from {@code start} up to the offset {@code size}. */
    static ContentChecksum ofSuffix(long start, long size) {
        return new ContentChecksum(WHOLE_PREFIX, 0, start, size);
    }

    /** Covers both ends of the file's first {@code size} bytes. */
    static ContentChecksum ofEnds(long size) {
        return new ContentChecksum(ENDS_PREFIX, Math.min(size, END_BYTES), size);
    }

    /** Covers the selected segments of the file, and includes their bitmap in its text. */
    static ContentChecksum ofSegments(long size, BitSet segments) {
        return new ContentChecksum(
                SEGMENTS_PREFIX + Base64.getEncoder().encodeToString(segments.toByteArray()) + ":", size, size);
    }

    static Optional<BitSet> parseSegments(String text) {
        if (!text.startsWith(SEGMENTS_PREFIX)) {
            return Optional.empty();
        }
        return Optional.of(BitSet.valueOf(
                Base64.getDecoder().decode(text.substring(SEGMENTS_PREFIX.length(), text.lastIndexOf(':')))));
    }

    static boolean isEndsChecksum(String text) {
        return text.startsWith(ENDS_PREFIX);
    }

    /**
     * Adds the covered part of {@code block}, which starts at {@code offset}. Blocks must arrive in order and include
     * all covered bytes.
     */
    void update(long offset, ByteBuffer block) {
        update(offset, block, 0, headEnd);
        update(offset, block, tailStart, size);
    }

    private void update(long offset, ByteBuffer block, long from, long to) {
        int start = Math.clamp(from - offset, 0, block.limit());
        int end = Math.clamp(to - offset, start, block.limit());
        high.update(block.slice(start, end - start));
        low.update(block.slice(start, end - start));
        coveredBytes += end - start;
    }

    long getValue() {
        return (high.getValue() << 32) | low.getValue();
    }

    /** Returns the value of a prefix that is followed by the bytes of this checksum, given the value of the prefix. */
    long combineWithPrefix(long prefixValue) {

        long shiftedHigh = shiftCrc((int) (prefixValue >>> 32), coveredBytes, CRC32C_POLYNOMIAL);
        long shiftedLow = Integer.toUnsignedLong(shiftCrc((int) prefixValue, coveredBytes, CRC32_POLYNOMIAL));
        return ((shiftedHigh << 32) | shiftedLow) ^ getValue();
    }

    /** Multiplies {@code crc} by x^(8 * byteCount) modulo {@code polynomial}, as zlib's {@code crc32_combine} does. */
    private static int shiftCrc(int crc, long byteCount, int polynomial) {
        int result = crc;
        int power = Integer.MIN_VALUE >>> Byte.SIZE;
        for (long remaining = byteCount; remaining != 0; remaining >>>= 1) {
            result = (remaining & 1) == 0 ? result : multiplyPolynomials(result, power, polynomial);
            power = multiplyPolynomials(power, power, polynomial);
        }
        return result;
    }

    private static int multiplyPolynomials(int left, int right, int modulus) {
        int product = 0;
        int term = right;
        for (int bits = left; bits != 0; bits <<= 1) {
            product ^= bits < 0 ? term : 0;
            term = (term >>> 1) ^ ((term & 1) == 0 ? 0 : modulus);
        }
        return product;
    }

    /** Returns the text that the ledger stores. */
    String toLedgerText() {
        return formatValue(getValue());
    }

    /** Returns the ledger's text for a {@code value} that covers the same bytes as this checksum. */
    String formatValue(long value) {
        return label + HexFormat.of().toHexDigits(value);
    }

    /** Returns the ledger's text for the {@code value} of a whole file. */
    static String formatWhole(long value) {
        return WHOLE_PREFIX + HexFormat.of().toHexDigits(value);
    }
}
