package dev.lakeferry.spi.ledger;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * A bad file that a run skipped. It is retried when its {@code version} or the {@code settings} change.
 *
 * @param settings a digest of the settings and columns under which the file was rejected
 */
public record RejectedFile(
        @JsonProperty("file") String file,
        @JsonProperty("version") String version,
        @JsonProperty("settings") String settings,
        @JsonProperty("message") String message) {}
