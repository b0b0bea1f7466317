/** Files in an object store as a source. */
@NullMarked
package dev.lakeferry.connector.file.source;

import org.jspecify.annotations.NullMarked;
