/** Record assembly and logical type decoding, shared by the typed formats Parquet and Avro. */
@NullMarked
package dev.lakeferry.format.typed;

import org.jspecify.annotations.NullMarked;
