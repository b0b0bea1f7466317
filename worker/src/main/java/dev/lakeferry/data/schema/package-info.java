/** Columns, their constraints and schemas. */
@NullMarked
package dev.lakeferry.data.schema;

import org.jspecify.annotations.NullMarked;
