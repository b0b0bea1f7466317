package dev.lakeferry.api.stream;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** An informational summary of the destination's ledger. No run depends on it. */
public record CursorStatus(
        @JsonPropertyDescription("The number of files loaded into the table from this container or directory.")
        @Nullable
        Long files,

        @JsonPropertyDescription("The most recently modified of those files.") @Nullable
        String lastFile,

        @JsonPropertyDescription("When that file was modified.") @Nullable
        String lastModified,

        @JsonPropertyDescription("The cursor column of a table or query.") @Nullable
        String column,

        @JsonPropertyDescription("The greatest value of that column that has been loaded.") @Nullable
        String value) {
    public static CursorStatus ofFiles(long files, @Nullable String lastFile, @Nullable String lastModified) {
        return new CursorStatus(files, lastFile, lastModified, null, null);
    }

    public static CursorStatus ofColumn(@Nullable String column, @Nullable String value) {
        return new CursorStatus(null, null, null, column, value);
    }
}
