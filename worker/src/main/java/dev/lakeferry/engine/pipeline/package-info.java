/** Reads, converts and writes batches concurrently in bounded memory. */
@NullMarked
package dev.lakeferry.engine.pipeline;

import org.jspecify.annotations.NullMarked;
