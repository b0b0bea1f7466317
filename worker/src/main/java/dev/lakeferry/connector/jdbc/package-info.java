/** A table in a SQL database as a destination. */
@NullMarked
package dev.lakeferry.connector.jdbc;

import org.jspecify.annotations.NullMarked;
