/** A ledger stored as numbered commit records, for destinations in an object store. */
@NullMarked
package dev.lakeferry.ledger.commitlog;

import org.jspecify.annotations.NullMarked;
