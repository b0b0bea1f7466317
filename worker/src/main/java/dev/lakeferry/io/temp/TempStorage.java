package dev.lakeferry.io.temp;

import dev.lakeferry.common.error.TempDirectoryFailures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Creates temporary files in one directory. This class is thread-safe. */
public record TempStorage(Path directory) {
    public TempFile createFile() {
        return new TempFile(createEmptyFile(null));
    }

    /** Creates a file that the caller must delete. {@code suffix} is null for the default one. */
    public Path createEmptyFile(@Nullable String suffix) {
        try {
            return Files.createTempFile(directory, "lakeferry", suffix);
        } catch (IOException e) {
            throw TempDirectoryFailures.translateError(e);
        }
    }

    /** Returns an unused path for a library to create. It is deleted when the process ends, or by the next one after a kill. */
    public Path createUniquePath() {
        return TempDirectory.createUniquePath(directory);
    }
}
