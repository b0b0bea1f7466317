/** Binds a source to its stored progress, whatever its name, and protects the rows of other Syncs. */
@NullMarked
package dev.lakeferry.engine.identity;

import org.jspecify.annotations.NullMarked;
