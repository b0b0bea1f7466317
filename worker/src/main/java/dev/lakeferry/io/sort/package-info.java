/** Sorts rows on disk in bounded memory. */
@NullMarked
package dev.lakeferry.io.sort;

import org.jspecify.annotations.NullMarked;
