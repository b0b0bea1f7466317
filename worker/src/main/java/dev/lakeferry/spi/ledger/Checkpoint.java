package dev.lakeferry.spi.ledger;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.lakeferry.data.ResumePosition;
import org.jspecify.annotations.Nullable;

/**
 * The stored read state of a source file or table.
 *
 * @param size the number of stored bytes that were read. A ledger may return the size of the entry's item instead, so
 *     the two must be equal if a source reads this value back
 * @param checksum identifies those bytes, so that a later run can detect a change
 * @param bookmark the position at which to resume if the file grows; null if the file is not appendable
 * @param cursor the position at which to resume a table, in a format that its source defines
 */
public record Checkpoint(
        @JsonProperty("size") long size,
        @JsonProperty("checksum") String checksum,
        @JsonProperty("bookmark") @Nullable ResumePosition bookmark,
        @JsonProperty("cursor") @Nullable String cursor) {
    public Checkpoint(long size, String checksum, @Nullable ResumePosition bookmark) {
        this(size, checksum, bookmark, null);
    }
}
