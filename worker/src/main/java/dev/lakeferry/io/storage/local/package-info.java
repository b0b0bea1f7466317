/** A local directory as an object store. */
@NullMarked
package dev.lakeferry.io.storage.local;

import org.jspecify.annotations.NullMarked;
