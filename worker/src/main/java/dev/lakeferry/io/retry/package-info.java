/** Request timeouts and backoff. */
@NullMarked
package dev.lakeferry.io.retry;

import org.jspecify.annotations.NullMarked;
