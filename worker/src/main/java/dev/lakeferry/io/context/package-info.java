/** The memory, threads, clock and temporary storage of a worker. */
@NullMarked
package dev.lakeferry.io.context;

import org.jspecify.annotations.NullMarked;
