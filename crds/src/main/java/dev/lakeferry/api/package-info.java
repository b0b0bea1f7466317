/** Types and utilities shared by the Connection, Stream and Sync resources. */
@NullMarked
package dev.lakeferry.api;

import org.jspecify.annotations.NullMarked;
