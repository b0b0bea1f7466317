package dev.lakeferry.bench;

import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.cluster.Cluster;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.sql.SQLException;

/**
 * Measures an Azurite CSV load into PostgreSQL from {@code kubectl apply} to a ready Sync, compared with the same
 * manifests on the command line.
 */
record JobLatencyBenchmark(BenchmarkEnvironment environment) {
    TextTable run() throws IOException, InterruptedException, SQLException {
        try (Cluster cluster = Cluster.start()) {
            cluster.installChart();
            String database = environment.postgres().createUniqueDatabase();
            String source = Manifests.formatAzureConnection("source", environment.azurite());
            cluster.createKubectlCommand("apply", "-f", "-")
                    .withInput(source + Manifests.formatPostgresConnection("target", environment.postgres(), database))
                    .runForOutput();
            cluster.createKubectlCommand("wait", "--for=condition=Reachable", "connections", "--all", "--timeout=2m")
                    .runForOutput();
            return environment.runComparison((comparison, files, size) -> {
                String container = environment.azurite().createContainer();
                environment.azurite().upload(container, "rows.csv", files.csv());
                BenchTable table =
                        new BenchTable(environment.postgres(), database, files.generator(), environment.directory());
                Command command = table.createRunCommand(source, container + "/rows.csv");
                cluster.createKubectlCommand("apply", "-f", "-")
                        .withInput(Manifests.formatStream(
                                "rows", "source", "files: {path: %s/rows.csv}".formatted(container)))
                        .runForOutput();
                comparison.run(
                        "Azurite CSV to PostgreSQL, as a Job",
                        files.generator(),
                        size,
                        () -> new BenchmarkComparison.TimedRun(measureSync(cluster, table), table::computeChecksum),
                        new BenchmarkComparison.Baseline("lakeferry run", table.createLoadRunner(command)));
                environment.azurite().getOrCreateContainer(container).delete();
            });
        }
    }

    private static Measurement measureSync(Cluster cluster, BenchTable table) throws InterruptedException {
        table.recreate();
        KubernetesClient client = cluster.getClient();
        var sync = client.resource(client.getKubernetesSerialization()
                .unmarshal(Manifests.formatSync("rows", "target", ""), GenericKubernetesResource.class));
        var done = sync.informOnCondition(all -> all.stream().anyMatch(each -> each.get("status", "lastRun") != null));
        long start = System.nanoTime();
        sync.create();
        long peak = 0;
        while (!done.isDone()) {
            Thread.sleep(50);
            peak = Math.max(
                    peak,
                    ProcessHandle.current()
                            .descendants()
                            .filter(process ->
                                    process.info().commandLine().orElse("").contains("lakeferry-worker.jar"))
                            .mapToLong(Measurement::readPeakKibibytes)
                            .max()
                            .orElse(0));
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        cluster.createKubectlCommand("delete", "sync", "rows", "--cascade=foreground")
                .runForOutput();
        return new Measurement(seconds, peak / 1024);
    }
}
