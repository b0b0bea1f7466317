package dev.lakeferry.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.RuncContainer;
import dev.lakeferry.testkit.cluster.Cluster;
import dev.lakeferry.testkit.cluster.PodRunner;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** An operator with 1,000 scheduled Syncs, each with its Stream and five old Jobs, on a real API server. */
final class OperatorScaleBenchmark {
    private static final int SYNCS = 1000;
    private static final int OLD_JOBS = 5;
    private static final int TIMED_APPLIES = 7;
    private static final Duration IDLE_DURATION = Duration.ofSeconds(60);
    private static final Pattern WRITES = Pattern.compile(
            "(?m)^apiserver_request_total\\{.*resource=\"(?:connections|streams|syncs|jobs|configmaps|events)\".*verb=\"(?:POST|PUT|PATCH|APPLY|DELETE)\".*} (\\d+)$");

    private final Cluster cluster;
    private final KubernetesClient client;

    private OperatorScaleBenchmark(Cluster cluster) {
        this.cluster = cluster;
        this.client = cluster.getClient();
    }

    static TextTable run(Postgres postgres, Azurite azurite) throws InterruptedException {
        Optional<String> unavailabilityReason = RuncContainer.findUnavailabilityReason();
        if (unavailabilityReason.isPresent()) {
            return TextTable.createNotRun(unavailabilityReason.get());
        }
        try (Cluster cluster = Cluster.start()) {
            cluster.installChart("--set-string=operator.podAnnotations.%s=true".formatted(PodRunner.RUNC_ANNOTATION));
            azurite.upload("scale", "a.csv", "id\n1\n".getBytes(UTF_8));
            cluster.createKubectlCommand("apply", "-f", "-")
                    .withInput(Manifests.formatAzureConnection("lake", azurite)
                            + Manifests.formatPostgresConnection(
                                    "warehouse", postgres, postgres.createUniqueDatabase()))
                    .runForOutput();
            return new OperatorScaleBenchmark(cluster).measure();
        }
    }

    private TextTable measure() throws InterruptedException {
        applyAndAwaitJob("model");
        Job templateJob = awaitJobCompletion("model");
        System.err.printf("creating %d Syncs%n", SYNCS);
        IntStream.range(0, SYNCS).forEach(i -> createIdleSync("idle-" + i, templateJob));
        awaitNoWrites();
        long writesBefore = countApiWrites();
        Thread.sleep(IDLE_DURATION);
        long idleWrites = countApiWrites() - writesBefore;
        double[] secondsToJob = new double[TIMED_APPLIES];
        double[] secondsToCompletion = new double[TIMED_APPLIES];
        for (int i = 0; i < TIMED_APPLIES; i++) {
            secondsToJob[i] = applyAndAwaitJob("timed-" + i);
            long start = System.nanoTime();
            awaitJobCompletion("timed-" + i);
            secondsToCompletion[i] = secondsToJob[i] + (System.nanoTime() - start) / 1e9;
        }
        Arrays.sort(secondsToJob);
        Arrays.sort(secondsToCompletion);
        Pod operator =
                client.pods().inNamespace("lakeferry-system").list().getItems().getFirst();
        TextTable results = new TextTable();
        results.add(
                "Syncs",
                "Jobs",
                "peak memory",
                "restarts",
                "writes in an idle minute",
                "apply to Job",
                "apply to a finished small load");
        results.endRow();
        results.add(
                Integer.toString(SYNCS),
                Integer.toString(SYNCS * OLD_JOBS),
                Measurement.readPeakKibibytes(cluster.getPodRunner()
                                        .findProcess(
                                                "lakeferry-system",
                                                operator.getMetadata().getName())
                                        .flatMap(RuncContainer::findContainerProcess)
                                        .orElseThrow())
                                / 1024
                        + " MiB",
                operator.getStatus()
                        .getContainerStatuses()
                        .getFirst()
                        .getRestartCount()
                        .toString(),
                Long.toString(idleWrites),
                BenchmarkRunner.format("%.2f s", secondsToJob[TIMED_APPLIES / 2]),
                BenchmarkRunner.format("%.2f s", secondsToCompletion[TIMED_APPLIES / 2]));
        return results;
    }

    private HasMetadata create(String manifest) {
        return client.resource(client.getKubernetesSerialization().unmarshal(manifest, GenericKubernetesResource.class))
                .create();
    }

    private void createStream(String name) {
        create(Manifests.formatStream(name, "lake", "files: {path: scale/a.csv}"));
    }

    /** Creates an idle Sync. Suspended copies of {@code templateJob} simulate the Jobs of earlier runs. */
    private void createIdleSync(String name, Job templateJob) {
        createStream(name);
        HasMetadata sync =
                create(Manifests.formatSync(name, "warehouse", "schedule: '0 0 29 2 *', runOnChange: false"));
        for (int ordinal = 1; ordinal <= OLD_JOBS; ordinal++) {
            // spotless:off
            client.resource(new JobBuilder()
                    .withNewMetadata()
                        .withName(name + "-" + ordinal)
                        .withLabels(Map.of("app.kubernetes.io/managed-by", "lakeferry", "lakeferry.dev/sync", name, "lakeferry.dev/ordinal", Integer.toString(ordinal)))
                        .withOwnerReferences(new OwnerReferenceBuilder(templateJob.getMetadata().getOwnerReferences().getFirst())
                                .withName(name).withUid(sync.getMetadata().getUid()).build())
                    .endMetadata()
                    .withNewSpec()
                        .withSuspend(true)
                        .withManagedBy("example.com/nobody")
                        .withNewTemplate().withSpec(templateJob.getSpec().getTemplate().getSpec()).endTemplate()
                    .endSpec()
                    .build()).create();
            // spotless:on
        }
    }

    /** Returns the seconds from sending the Sync to seeing its Job. */
    private double applyAndAwaitJob(String name) {
        createStream(name);
        var appeared = client.batch()
                .v1()
                .jobs()
                .withLabel("lakeferry.dev/sync", name)
                .informOnCondition(jobs -> !jobs.isEmpty());
        awaitNoWrites();
        long start = System.nanoTime();
        create(Manifests.formatSync(name, "warehouse", ""));
        appeared.join();
        return (System.nanoTime() - start) / 1e9;
    }

    private Job awaitJobCompletion(String name) {
        return client.batch()
                .v1()
                .jobs()
                .withLabel("lakeferry.dev/sync", name)
                .informOnCondition(
                        jobs -> jobs.stream().anyMatch(job -> job.getStatus().getCompletionTime() != null))
                .join()
                .getFirst();
    }

    private void awaitNoWrites() {
        for (long before = -1, now = countApiWrites(); now != before; now = countApiWrites()) {
            before = now;
            LockSupport.parkNanos(Duration.ofSeconds(3).toNanos());
        }
    }

    /** Returns the number of API writes, by any client, to the resource kinds that the operator writes. */
    private long countApiWrites() {
        return WRITES.matcher(client.raw("/metrics"))
                .results()
                .mapToLong(count -> Long.parseLong(count.group(1)))
                .sum();
    }
}
