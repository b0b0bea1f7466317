/** JMH benchmarks of the kernels, each beside a library that does the same work. */
@NullMarked
package dev.lakeferry.microbench;

import org.jspecify.annotations.NullMarked;
