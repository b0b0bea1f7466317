/** Reconciles Connections, and checks them with a Job. */
@NullMarked
package dev.lakeferry.operator.connection;

import org.jspecify.annotations.NullMarked;
