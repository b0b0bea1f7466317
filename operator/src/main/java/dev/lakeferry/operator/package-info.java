/** Starts the operator and registers its reconcilers. */
@NullMarked
package dev.lakeferry.operator;

import org.jspecify.annotations.NullMarked;
