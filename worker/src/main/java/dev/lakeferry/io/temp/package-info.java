/** Temporary files, and a map that spills to disk. */
@NullMarked
package dev.lakeferry.io.temp;

import org.jspecify.annotations.NullMarked;
