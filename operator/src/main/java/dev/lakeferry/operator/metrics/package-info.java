/** Metrics, and the server for metrics and probes. */
@NullMarked
package dev.lakeferry.operator.metrics;

import org.jspecify.annotations.NullMarked;
