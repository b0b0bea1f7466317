/** Acquires Microsoft Entra tokens. */
@NullMarked
package dev.lakeferry.io.entra;

import org.jspecify.annotations.NullMarked;
