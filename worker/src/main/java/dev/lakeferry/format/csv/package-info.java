/** Reads CSV into batches of text. */
@NullMarked
package dev.lakeferry.format.csv;

import org.jspecify.annotations.NullMarked;
