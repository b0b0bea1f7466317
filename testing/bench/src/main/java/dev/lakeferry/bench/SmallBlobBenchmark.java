package dev.lakeferry.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.TestDirectory;
import dev.lakeferry.testkit.azure.FaultProxy;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Measures loading many small blobs with added latency, compared with the total latency of sequential downloads. */
record SmallBlobBenchmark(Postgres postgres, Azurite azurite, TestDirectory directory) {
    private static final int BLOB_COUNT = 5000;
    private static final int ROWS_PER_BLOB = 20;
    private static final Duration LATENCY = Duration.ofMillis(30);

    TextTable run(int repetitionCount) throws IOException, InterruptedException {
        System.err.printf("uploading %d blobs%n", BLOB_COUNT);
        String container = azurite.createContainer();
        for (int blob = 0; blob < BLOB_COUNT; blob++) {
            String rows = IntStream.range(blob * ROWS_PER_BLOB, (blob + 1) * ROWS_PER_BLOB)
                    .mapToObj("%d,2027-01-04,item %<d\n"::formatted)
                    .collect(joining("", "id,day,name\n", ""));
            azurite.upload(container, "in/%d/%d.csv".formatted(blob / 100, blob), rows.getBytes(UTF_8));
        }
        List<Measurement> loads = new ArrayList<>();
        List<Measurement> reruns = new ArrayList<>();
        try (FaultProxy proxy = FaultProxy.to(azurite).withDelay(LATENCY)) {
            for (int round = 0; round < repetitionCount; round++) {
                String database = postgres.createUniqueDatabase();
                Command load = BenchmarkRunner.createRunCommand(
                        directory,
                        Manifests.formatAzureConnection("source", azurite)
                                        .replace(azurite.getEndpoint(), proxy.getEndpoint())
                                + Manifests.formatPostgresConnection("target", postgres, database),
                        "files: {path: '%s/in/**/*.csv'}".formatted(container));
                loads.add(Measurement.measure(load, directory.resolve("log")));
                reruns.add(Measurement.measure(load, directory.resolve("log")));
                String expected = Integer.toString(BLOB_COUNT * ROWS_PER_BLOB);
                if (!postgres.query(database, "SELECT count(*), count(DISTINCT id) FROM rows")
                        .equals(List.of(List.of(expected, expected)))) {
                    throw new IllegalStateException("the table does not have each row once");
                }
            }
        }
        Measurement load = Measurement.summarize(loads);
        double sequentialSeconds = LATENCY.multipliedBy(BLOB_COUNT).toMillis() / 1000.0;
        TextTable results = new TextTable();
        results.add(
                "blobs", "latency", "one by one, at least", "Lakeferry", "ratio", "peak memory", "with nothing new");
        results.endRow();
        results.add(
                Integer.toString(BLOB_COUNT),
                LATENCY.toMillis() + " ms",
                BenchmarkRunner.format("%.0f s", sequentialSeconds),
                BenchmarkRunner.format("%.2f s", load.seconds()),
                BenchmarkRunner.format("%.1f", sequentialSeconds / load.seconds()),
                load.peakMebibytes() + " MiB",
                BenchmarkRunner.format("%.2f s", Measurement.summarize(reruns).seconds()));
        return results;
    }
}
