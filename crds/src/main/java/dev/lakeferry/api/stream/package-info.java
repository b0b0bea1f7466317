/** The Stream resource, which specifies the files, table or query to read. */
@NullMarked
package dev.lakeferry.api.stream;

import org.jspecify.annotations.NullMarked;
