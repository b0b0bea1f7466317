/** Files in an object store as a destination. */
@NullMarked
package dev.lakeferry.connector.file.destination;

import org.jspecify.annotations.NullMarked;
