/** Globs, storage directories and templates for file names. */
@NullMarked
package dev.lakeferry.common.path;

import org.jspecify.annotations.NullMarked;
