/** Object stores: listing, reads of one version, staging and publishing. */
@NullMarked
package dev.lakeferry.io.storage;

import org.jspecify.annotations.NullMarked;
