package dev.lakeferry.format.parquet;

import dev.lakeferry.data.vector.Vector;

/** Converts consecutive entries of a column that is not nested to their logical type. */
@FunctionalInterface
interface RunDecoder {
    /**
     * Stores the entries of {@code block} from {@code from} to {@code to} in the rows of {@code output} from {@code row} on.
     *
     * @return false if the run has an unusual value, so that the caller must decode all of it one value at a time
     */
    boolean decode(EntryBlock block, int from, int to, Vector output, int row);
}
