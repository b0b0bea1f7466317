/** The interfaces through which the runtime reaches every connector. Each connector is one subpackage. */
@NullMarked
package dev.lakeferry.connector;

import org.jspecify.annotations.NullMarked;
