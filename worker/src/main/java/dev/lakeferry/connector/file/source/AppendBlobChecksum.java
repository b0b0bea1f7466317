package dev.lakeferry.connector.file.source;

import java.util.HexFormat;
import java.util.Optional;

/**
 * Identifies the loaded part of an append blob. An append blob can only grow, so while its creation time is unchanged,
 * comparing the ends of that part is enough. A blob that was created again must be compared in full.
 *
 * @param ends the {@link ContentChecksum#getValue value} of {@link ContentChecksum#ofEnds}
 * @param whole the value of {@link ContentChecksum#ofWhole}
 * @param creationTime in epoch seconds; {@link #UNKNOWN_CREATION_TIME} to always compare in full
 */
record AppendBlobChecksum(long ends, long whole, long creationTime) {
    static final long UNKNOWN_CREATION_TIME = 0;

    private static final String LABEL = "append-crc32c+crc32:";

    /** Returns empty if {@code text} is another kind of checksum. */
    static Optional<AppendBlobChecksum> parse(String text) {
        if (!text.startsWith(LABEL)) {
            return Optional.empty();
        }
        String[] parts = text.substring(LABEL.length()).split(":", -1);
        return Optional.of(new AppendBlobChecksum(
                HexFormat.fromHexDigitsToLong(parts[0]),
                HexFormat.fromHexDigitsToLong(parts[1]),
                Long.parseLong(parts[2])));
    }

    /** Returns the text that the ledger stores. */
    String format() {
        return LABEL + HexFormat.of().toHexDigits(ends) + ":" + HexFormat.of().toHexDigits(whole) + ":" + creationTime;
    }
}
