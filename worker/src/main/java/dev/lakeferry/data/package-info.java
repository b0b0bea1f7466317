/** The contract of a reader of batches. */
@NullMarked
package dev.lakeferry.data;

import org.jspecify.annotations.NullMarked;
