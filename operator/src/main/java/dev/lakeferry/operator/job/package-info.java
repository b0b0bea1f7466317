/** Builds, creates and observes the Jobs and pods of workers. */
@NullMarked
package dev.lakeferry.operator.job;

import org.jspecify.annotations.NullMarked;
