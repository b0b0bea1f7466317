/** The commands of the command line. */
@NullMarked
package dev.lakeferry.cli;

import org.jspecify.annotations.NullMarked;
