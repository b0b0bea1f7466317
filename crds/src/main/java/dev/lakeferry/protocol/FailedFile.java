package dev.lakeferry.protocol;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;

public record FailedFile(
        @JsonPropertyDescription("The file's path within its container.")
        String path,

        @JsonPropertyDescription("The error message for the file.")
        String message) {}
