/** The connector for Azure Blob Storage, ADLS Gen2 and OneLake. */
@NullMarked
package dev.lakeferry.connector.azure;

import org.jspecify.annotations.NullMarked;
