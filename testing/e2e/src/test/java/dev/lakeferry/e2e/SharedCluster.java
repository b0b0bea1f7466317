package dev.lakeferry.e2e;

import dev.lakeferry.testkit.azure.FakeEntraServer;
import dev.lakeferry.testkit.cluster.Cluster;

/** One cluster with the chart, for all tests: it is slow to start. The JVM's exit stops it. */
final class SharedCluster {
    static final FakeEntraServer ENTRA = FakeEntraServer.start();
    static final Cluster CLUSTER = start();

    private SharedCluster() {}

    private static Cluster start() {
        Cluster cluster = Cluster.start();
        cluster.enableWorkloadIdentity(ENTRA);
        cluster.installChart("--set", "worker.tokenHosts={127.0.0.1},maxConcurrentRunsPerNamespace=2");
        return cluster;
    }
}
