/** Columnar batches, with one vector class for each physical type. */
@NullMarked
package dev.lakeferry.data.vector;

import org.jspecify.annotations.NullMarked;
