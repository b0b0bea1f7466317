/** Builds sources, destinations and policies from resource specs, and runs a Sync. */
@NullMarked
package dev.lakeferry.runtime;

import org.jspecify.annotations.NullMarked;
