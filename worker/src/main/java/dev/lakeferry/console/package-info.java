/** Formats what the commands print: rows, reports, progress and usage errors. */
@NullMarked
package dev.lakeferry.console;

import org.jspecify.annotations.NullMarked;
