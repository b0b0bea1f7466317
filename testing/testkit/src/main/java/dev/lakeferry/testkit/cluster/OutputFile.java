package dev.lakeferry.testkit.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A file that a container writes, and may still be writing. It reads as empty until it exists. */
record OutputFile(Path path) {
    String readText() {
        return new String(readBytesFrom(0), UTF_8);
    }

    byte[] readBytesFrom(long offset) {
        try (InputStream in = Files.newInputStream(path)) {
            in.skipNBytes(offset);
            return in.readAllBytes();
        } catch (NoSuchFileException e) {
            return new byte[0];
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the offset of the last {@code count} lines. An unfinished line counts as one. */
    int findTailOffset(long count) {
        byte[] bytes = readBytesFrom(0);
        int start = bytes.length;
        for (long lines = 0; lines < count && start > 0; lines++) {
            do {
                start--;
            } while (start > 0 && bytes[start - 1] != '\n');
        }
        return start;
    }
}
