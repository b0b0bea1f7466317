/** Delta Lake tables as a source and a destination, with no Spark. */
@NullMarked
package dev.lakeferry.connector.delta;

import org.jspecify.annotations.NullMarked;
