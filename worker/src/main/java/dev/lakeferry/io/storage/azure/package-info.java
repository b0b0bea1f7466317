/** Azure Blob Storage and ADLS Gen2 as object stores, with authentication and retries. */
@NullMarked
package dev.lakeferry.io.storage.azure;

import org.jspecify.annotations.NullMarked;
