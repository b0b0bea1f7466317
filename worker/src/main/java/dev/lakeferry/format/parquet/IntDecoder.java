package dev.lakeferry.format.parquet;

import java.io.IOException;

/** Decodes a sequence of small integers, such as the levels of a page. */
@FunctionalInterface
interface IntDecoder {
    /** Stores the next {@code to - from} values in {@code output}. */
    void decode(int[] output, int from, int to) throws IOException;

    /** Skips the next {@code count} values if they are known to equal {@code value}, and returns whether it did. */
    default boolean skipRepeated(int value, int count) throws IOException {
        return false;
    }
}
