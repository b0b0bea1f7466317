/** What all destinations that write data files share. */
@NullMarked
package dev.lakeferry.connector.output;

import org.jspecify.annotations.NullMarked;
