/** Loads one Stream into one table. The subpackages hold all load policy. */
@NullMarked
package dev.lakeferry.engine;

import org.jspecify.annotations.NullMarked;
