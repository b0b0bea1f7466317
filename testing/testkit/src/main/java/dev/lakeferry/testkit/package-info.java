/** Runs real programs and services on loopback, for tests, demos and benchmarks. */
@NullMarked
package dev.lakeferry.testkit;

import org.jspecify.annotations.NullMarked;
