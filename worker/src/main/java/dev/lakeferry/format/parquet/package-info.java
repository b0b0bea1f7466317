/** Reads Parquet a page at a time, so that memory does not grow with the size of a row group. */
@NullMarked
package dev.lakeferry.format.parquet;

import org.jspecify.annotations.NullMarked;
