/**
 * Reading and writing tables that consist of immutable data files, independently of the table format. A format
 * implements {@link dev.lakeferry.connector.lakehouse.LakehouseTable} and {@link
 * dev.lakeferry.connector.lakehouse.DataFile}, and commits the resulting files itself.
 */
@NullMarked
package dev.lakeferry.connector.lakehouse;

import org.jspecify.annotations.NullMarked;
