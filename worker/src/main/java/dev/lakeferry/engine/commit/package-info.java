/** Writes commit groups in transactions. */
@NullMarked
package dev.lakeferry.engine.commit;

import org.jspecify.annotations.NullMarked;
