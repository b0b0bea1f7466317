/** Counts, warnings and suggestions of a load. */
@NullMarked
package dev.lakeferry.engine.report;

import org.jspecify.annotations.NullMarked;
