/** Reads and validates manifests outside a cluster. */
@NullMarked
package dev.lakeferry.runtime.manifest;

import org.jspecify.annotations.NullMarked;
