/** Copy-on-write updates and deletes, which rewrite only the data files that contain affected rows. */
@NullMarked
package dev.lakeferry.connector.lakehouse.rewrite;

import org.jspecify.annotations.NullMarked;
