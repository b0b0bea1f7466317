/** Turns a file's stored bytes into the bytes that a format reads. */
@NullMarked
package dev.lakeferry.format;

import org.jspecify.annotations.NullMarked;
