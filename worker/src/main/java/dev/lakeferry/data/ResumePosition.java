package dev.lakeferry.data;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * The position in a file at which a record starts.
 *
 * @param offset the byte offset after decompression and conversion to UTF-8
 * @param line the 1-based line number
 */
public record ResumePosition(
        @JsonProperty("offset") long offset,
        @JsonProperty("line") long line) {
    /**
     * The number of the first line or record of a split whose position in its item is not known yet. It is beyond every real
     * number, so that no rule for the first lines of a file applies. The engine corrects it in messages.
     */
    public static final long UNKNOWN_LINE = 1L << 48;
}
