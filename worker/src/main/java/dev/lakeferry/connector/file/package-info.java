/** Reads and writes plain files in an object store. */
@NullMarked
package dev.lakeferry.connector.file;

import org.jspecify.annotations.NullMarked;
