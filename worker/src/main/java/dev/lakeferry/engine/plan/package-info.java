/** Compares a listing with the ledger, and forms commit groups. */
@NullMarked
package dev.lakeferry.engine.plan;

import org.jspecify.annotations.NullMarked;
