/** Creates the HTTP clients of a Connection. */
@NullMarked
package dev.lakeferry.io.http;

import org.jspecify.annotations.NullMarked;
