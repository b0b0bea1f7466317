/** Converts the configuration of other tools into manifests. */
@NullMarked
package dev.lakeferry.runtime.importer;

import org.jspecify.annotations.NullMarked;
