/** Failures and their stable error codes. */
@NullMarked
package dev.lakeferry.common.error;

import org.jspecify.annotations.NullMarked;
