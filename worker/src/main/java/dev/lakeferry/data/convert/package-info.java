/** Converts vectors between types without changing a value. */
@NullMarked
package dev.lakeferry.data.convert;

import org.jspecify.annotations.NullMarked;
