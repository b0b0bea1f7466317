/** Reconciles Syncs: schedules runs, observes them and builds the status. */
@NullMarked
package dev.lakeferry.operator.sync;

import org.jspecify.annotations.NullMarked;
