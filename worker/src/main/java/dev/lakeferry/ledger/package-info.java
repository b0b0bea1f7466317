/** The commit rules that all destinations share. */
@NullMarked
package dev.lakeferry.ledger;

import org.jspecify.annotations.NullMarked;
