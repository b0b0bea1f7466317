/** A table or query in a SQL database as a source, with cursors. */
@NullMarked
package dev.lakeferry.connector.jdbc.source;

import org.jspecify.annotations.NullMarked;
