/** A Delta table's log, through Delta Kernel. No other package sees Kernel, whose internal classes this one needs. */
@NullMarked
package dev.lakeferry.connector.delta.log;

import org.jspecify.annotations.NullMarked;
