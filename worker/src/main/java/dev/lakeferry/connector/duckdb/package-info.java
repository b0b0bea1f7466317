/** The DuckDB dialects for reading and writing. */
@NullMarked
package dev.lakeferry.connector.duckdb;

import org.jspecify.annotations.NullMarked;
