/** Resolves a Connection and its Secret into an authentication mode, and redacts credentials. */
@NullMarked
package dev.lakeferry.common.auth;

import org.jspecify.annotations.NullMarked;
