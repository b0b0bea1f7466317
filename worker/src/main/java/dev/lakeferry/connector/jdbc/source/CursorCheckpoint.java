package dev.lakeferry.connector.jdbc.source;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.lakeferry.common.Json;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * The cursor position up to which a table has been read. Ledgers store it as JSON.
 *
 * @param value the greatest cursor value, in the database's text format; null if no row has had one
 * @param ties the loaded rows with that value
 * @param history null in format version 1
 */
record CursorCheckpoint(
        @JsonProperty("column") String column,
        @JsonProperty("value") @Nullable String value,
        @JsonProperty("ties") BoundaryRowTracker.BoundaryRows ties,
        @JsonProperty("queryDigest") @Nullable String queryDigest,
        @JsonProperty("history") @Nullable CursorHistory history) {
    static CursorCheckpoint parse(String json) {
        try {
            return Json.read(json, CursorCheckpoint.class);
        } catch (JacksonException e) {
            throw new Failure.Misconfigured(
                    ErrorCode.STATE_CORRUPT, "the cursor in the destination's ledger is corrupt. Do a full refresh", e);
        }
    }
}
