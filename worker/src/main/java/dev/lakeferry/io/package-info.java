/** Byte buffers, read and row ranges, size limits and decoding errors. */
@NullMarked
package dev.lakeferry.io;

import org.jspecify.annotations.NullMarked;
