/** What the operator and the worker exchange: plans, reports, run identities and spec digests. */
@NullMarked
package dev.lakeferry.protocol;

import org.jspecify.annotations.NullMarked;
