/** Local Spark with delta-spark, as an independent reader and writer. It runs in a JVM of its own. */
@NullMarked
package dev.lakeferry.spark;

import org.jspecify.annotations.NullMarked;
