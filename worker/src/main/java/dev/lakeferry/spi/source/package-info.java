/** The interfaces that a source implements. */
@NullMarked
package dev.lakeferry.spi.source;

import org.jspecify.annotations.NullMarked;
