/** The Sync resource, which specifies the destination, write mode and schedule for a set of Streams. */
@NullMarked
package dev.lakeferry.api.sync;

import org.jspecify.annotations.NullMarked;
