/** Compression codecs. */
@NullMarked
package dev.lakeferry.io.compression;

import org.jspecify.annotations.NullMarked;
