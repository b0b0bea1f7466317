/** Reads Avro object container files. */
@NullMarked
package dev.lakeferry.format.avro;

import org.jspecify.annotations.NullMarked;
