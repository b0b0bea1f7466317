/** Reads JSON and JSON Lines, a record for each object. */
@NullMarked
package dev.lakeferry.format.json;

import org.jspecify.annotations.NullMarked;
