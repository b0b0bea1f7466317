package dev.lakeferry.io;

import dev.lakeferry.common.error.ConcurrentChangeException;
import dev.lakeferry.common.error.Failure;
import java.io.IOException;

/**
 * A call that passes a file's bytes to a decoding library. The libraries report corrupt input with arbitrary unchecked
 * exceptions, while in Lakeferry's readers only an {@link IOException} or a {@link FormatException} means corrupt input.
 */
@FunctionalInterface
public interface LibraryCall<T> {
    T call() throws IOException;

    /** Runs {@code call}, and converts the library's unchecked exceptions to {@link IOException}. */
    static <T> T decode(LibraryCall<T> call) throws IOException {
        try {
            return call.call();
        } catch (Failure | FormatException | ConcurrentChangeException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new IOException(e);
        }
    }

    /** Checks a size, an offset or an index that was read from a file: {@code 0 <= value <= max}. */
    static int requireInRange(long value, long max, String name) throws IOException {
        if (value < 0 || value > Math.min(max, Integer.MAX_VALUE)) {
            throw new IOException("%s is %d, expected 0 to %d".formatted(name, value, max));
        }
        return (int) value;
    }
}
