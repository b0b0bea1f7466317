/** Kubernetes clients, caches, conditions and ownership, which all reconcilers use. */
@NullMarked
package dev.lakeferry.operator.kubernetes;

import org.jspecify.annotations.NullMarked;
