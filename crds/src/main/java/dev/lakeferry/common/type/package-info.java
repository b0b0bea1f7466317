/** Column types and their names. */
@NullMarked
package dev.lakeferry.common.type;

import org.jspecify.annotations.NullMarked;
