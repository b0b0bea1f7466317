/** The interfaces that a destination implements. */
@NullMarked
package dev.lakeferry.spi.destination;

import org.jspecify.annotations.NullMarked;
