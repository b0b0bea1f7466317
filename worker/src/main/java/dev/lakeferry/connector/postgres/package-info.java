/** The PostgreSQL dialects for reading and writing. */
@NullMarked
package dev.lakeferry.connector.postgres;

import org.jspecify.annotations.NullMarked;
