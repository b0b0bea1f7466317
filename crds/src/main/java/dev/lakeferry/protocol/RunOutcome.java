package dev.lakeferry.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;

public enum RunOutcome {
    @JsonProperty("Succeeded")
    SUCCEEDED,
    @JsonProperty("Failed")
    FAILED,
    /** The operator stopped the run because of an edit or a suspension. A worker never reports this outcome. */
    @JsonProperty("Cancelled")
    CANCELLED
}
