package dev.lakeferry.format.parquet;

import java.io.IOException;

/** Decodes the values of one page, in one encoding. A page stores no value for a NULL. */
@FunctionalInterface
interface ValueDecoder {
    /** Stores the next {@code to - from} values in {@code output}. */
    void decode(PhysicalValues output, int from, int to) throws IOException;
}
