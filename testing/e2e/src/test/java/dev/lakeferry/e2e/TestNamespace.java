package dev.lakeferry.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.lakeferry.api.ApiConstants;
import dev.lakeferry.api.Condition;
import dev.lakeferry.api.connection.Connection;
import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.api.sync.SyncStatus;
import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.cluster.Cluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** A namespace that enforces the restricted Pod Security level, with a database and a container of its own. */
record TestNamespace(Cluster cluster, String namespace, String database, String container) {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    static TestNamespace create(Cluster cluster, String namespace) {
        cluster.getClient()
                .resource(new NamespaceBuilder()
                        .withNewMetadata()
                        .withName(namespace)
                        .addToLabels("pod-security.kubernetes.io/enforce", "restricted")
                        .endMetadata()
                        .build())
                .create();
        return new TestNamespace(
                cluster,
                namespace,
                Postgres.getShared().createUniqueDatabase(),
                Azurite.getShared().createContainer());
    }

    Command createKubectlCommand(String... args) {
        return cluster.createKubectlCommand("--namespace", namespace)
                .addArguments(args)
                .withTimeout(TIMEOUT.plusMinutes(1));
    }

    /** Applies {@code manifests} through the API client, because kubectl can take seconds to start. */
    void apply(String manifests) {
        cluster.getClient()
                .resourceList(manifests)
                .inNamespace(namespace)
                .forceConflicts()
                .serverSideApply();
    }

    void updateSync(String syncFields) {
        apply(Manifests.formatSync("t", "warehouse", syncFields));
    }

    private void editSync(UnaryOperator<Sync> change) {
        cluster.getClient()
                .resources(Sync.class)
                .inNamespace(namespace)
                .withName("t")
                .unlock()
                .edit(change);
    }

    void requestRun(String value) {
        editSync(sync -> {
            sync.getMetadata().getAnnotations().put(ApiConstants.RUN_ANNOTATION, value);
            return sync;
        });
    }

    /** Applies the Argo CD resource action {@code action} to the Sync {@code t}. */
    void applyArgoAction(String action) {
        editSync(sync -> ArgoLuaRunner.applyAction(action, sync));
    }

    /** Returns the Argo CD health status of the Sync {@code t}. */
    String getArgoHealth() {
        return ArgoLuaRunner.evaluateHealth(getResource(Sync.class, "t"));
    }

    void awaitCondition(String type, String message) {
        awaitSync(
                "t",
                status -> status.conditions().stream()
                        .anyMatch(actual -> actual.type().equals(type)
                                && actual.status().equals("True")
                                && actual.message().contains(message)));
    }

    List<Job> listJobs() {
        return cluster.getClient()
                .batch()
                .v1()
                .jobs()
                .inNamespace(namespace)
                .withLabel("lakeferry.dev/sync")
                .list()
                .getItems();
    }

    /** Returns the reasons of the Syncs' events. */
    List<String> listEventReasons() {
        return cluster
                .getClient()
                .v1()
                .events()
                .inNamespace(namespace)
                .withField("involvedObject.kind", "Sync")
                .list()
                .getItems()
                .stream()
                .map(event -> event.getReason())
                .toList();
    }

    /** Returns manifests that load the CSV blobs of this namespace's container into its table {@code t}. */
    String formatPipeline() {
        return formatPipeline("");
    }

    String formatPipeline(String syncFields) {
        return Manifests.formatAzureConnection("lake", Azurite.getShared())
                + Manifests.formatPostgresConnection("warehouse", Postgres.getShared(), database)
                + Manifests.formatStream("t", "lake", "files: {path: '%s/*.csv'}".formatted(container))
                + Manifests.formatSync("t", "warehouse", syncFields);
    }

    void upload(String path, String content) {
        Azurite.getShared().upload(container, path, content.getBytes(UTF_8));
    }

    List<String> query(String sql) {
        return Postgres.getShared().query(database, sql).stream()
                .map(row -> String.join("|", row))
                .toList();
    }

    <R extends HasMetadata> R getResource(Class<R> kind, String name) {
        return cluster.getClient()
                .resources(kind)
                .inNamespace(namespace)
                .withName(name)
                .get();
    }

    SyncStatus awaitSync(String name, Predicate<SyncStatus> condition) {
        return await().atMost(TIMEOUT).until(() -> getResource(Sync.class, name).getStatus(), condition);
    }

    SyncStatus awaitRun(String sync, long ordinal) {
        return awaitSync(
                sync, status -> status.lastRun() != null && status.lastRun().ordinal() >= ordinal);
    }

    /** Returns the condition Reachable of a Connection, once it has the given status. */
    Condition awaitReachable(String connection, String status) {
        return await().atMost(TIMEOUT)
                .until(
                        () -> getResource(Connection.class, connection).getStatus().conditions().stream()
                                .filter(condition -> condition.type().equals("Reachable"))
                                .findAny(),
                        found -> found.filter(condition -> condition.status().equals(status))
                                .isPresent())
                .orElseThrow();
    }

    /** Returns the Pods of Sync runs, excluding those of Connection checks. */
    List<Pod> listRunPods() {
        return cluster.getClient()
                .pods()
                .inNamespace(namespace)
                .withLabel("lakeferry.dev/sync")
                .list()
                .getItems();
    }

    List<Integer> listExitCodes() {
        return listRunPods().stream()
                .map(pod -> pod.getStatus()
                        .getContainerStatuses()
                        .getFirst()
                        .getState()
                        .getTerminated()
                        .getExitCode())
                .toList();
    }

    /** Returns the worker process of the first run Pod. */
    ProcessHandle getWorkerProcess() {
        return cluster.getPodRunner()
                .findProcess(namespace, listRunPods().getFirst().getMetadata().getName())
                .orElseThrow();
    }
}
