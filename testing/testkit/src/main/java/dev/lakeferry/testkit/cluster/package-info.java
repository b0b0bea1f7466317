/** Runs a real Kubernetes control plane on loopback, with the chart installed and its Pods as processes. */
@NullMarked
package dev.lakeferry.testkit.cluster;

import org.jspecify.annotations.NullMarked;
