/** Looks up the locations of tables in Unity Catalog. */
@NullMarked
package dev.lakeferry.connector.unitycatalog;

import org.jspecify.annotations.NullMarked;
