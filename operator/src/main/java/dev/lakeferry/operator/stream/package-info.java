/** Reconciles Streams. */
@NullMarked
package dev.lakeferry.operator.stream;

import org.jspecify.annotations.NullMarked;
