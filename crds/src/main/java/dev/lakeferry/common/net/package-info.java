/** Selects HTTP proxies and trusted certificate authorities. */
@NullMarked
package dev.lakeferry.common.net;

import org.jspecify.annotations.NullMarked;
