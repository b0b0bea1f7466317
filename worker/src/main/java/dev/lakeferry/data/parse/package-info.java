/** Parses text into typed values, infers types, and formats values as text. */
@NullMarked
package dev.lakeferry.data.parse;

import org.jspecify.annotations.NullMarked;
