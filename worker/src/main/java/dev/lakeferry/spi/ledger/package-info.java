/** The progress and the metadata that a destination stores with its rows. */
@NullMarked
package dev.lakeferry.spi.ledger;

import org.jspecify.annotations.NullMarked;
