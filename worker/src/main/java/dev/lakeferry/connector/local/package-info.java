/** The connector for a directory in the local file system. */
@NullMarked
package dev.lakeferry.connector.local;

import org.jspecify.annotations.NullMarked;
