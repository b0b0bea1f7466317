/** Converts batches to the types of the destination table, and applies the policy for bad records. */
@NullMarked
package dev.lakeferry.engine.convert;

import org.jspecify.annotations.NullMarked;
