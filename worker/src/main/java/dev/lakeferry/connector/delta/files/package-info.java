/** The data files of a Delta table: Parquet in physical column names, with partition values and statistics in the log. */
@NullMarked
package dev.lakeferry.connector.delta.files;

import org.jspecify.annotations.NullMarked;
