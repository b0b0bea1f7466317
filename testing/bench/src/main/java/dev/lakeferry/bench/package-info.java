/** The demo and the benchmarks, which run the built distribution as a user would. */
@NullMarked
package dev.lakeferry.bench;

import org.jspecify.annotations.NullMarked;
