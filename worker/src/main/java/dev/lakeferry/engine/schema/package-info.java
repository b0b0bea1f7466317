/** Infers, maps and evolves the columns of the destination table. */
@NullMarked
package dev.lakeferry.engine.schema;

import org.jspecify.annotations.NullMarked;
