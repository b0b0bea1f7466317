package dev.lakeferry.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

final class NumberedRows {
    private NumberedRows() {}

    /** Writes a CSV with the columns {@code id} and {@code text}. */
    static Path write(Path file, long firstId, long lastId, int textLength) throws IOException {
        byte[] rest = ("," + "x".repeat(textLength) + "\n").getBytes(UTF_8);
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 20)) {
            out.write("id,text\n".getBytes(UTF_8));
            for (long id = firstId; id <= lastId; id++) {
                out.write(Long.toString(id).getBytes(UTF_8));
                out.write(rest);
            }
        }
        return file;
    }
}
