/** Scans and writes JSON values. */
@NullMarked
package dev.lakeferry.data.json;

import org.jspecify.annotations.NullMarked;
