/** Utilities that the operator and the worker share. */
@NullMarked
package dev.lakeferry.common;

import org.jspecify.annotations.NullMarked;
