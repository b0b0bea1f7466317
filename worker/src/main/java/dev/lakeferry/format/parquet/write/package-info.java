/** Writes Parquet a column at a time, with parquet-java's Thrift structures and none of its per-value writers. */
@NullMarked
package dev.lakeferry.format.parquet.write;

import org.jspecify.annotations.NullMarked;
