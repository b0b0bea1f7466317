package dev.lakeferry.operator.sync;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.api.ApiConstants;
import dev.lakeferry.api.connection.Connection;
import dev.lakeferry.api.connection.ConnectionSpec;
import dev.lakeferry.api.stream.Stream;
import dev.lakeferry.api.stream.StreamSpec;
import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.api.sync.SyncStatus;
import dev.lakeferry.common.Json;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.operator.job.PodSettingsMapper;
import dev.lakeferry.operator.job.ValidatedConnection;
import dev.lakeferry.operator.job.WorkerSettings;
import dev.lakeferry.operator.kubernetes.ResourceCache;
import dev.lakeferry.protocol.DependencyGraph;
import dev.lakeferry.protocol.RunPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The plan, validated Connections, input digests and direct dependencies from which a run of a Sync starts, resolved from the current
 * resources.
 */
public record ResolvedSync(
        RunPlan plan, List<ValidatedConnection> connections, SyncStatus.RunInputs inputs, List<Sync> dependencies) {
    /** The plan is stored in a ConfigMap, which is limited to 1 MiB. */
    private static final int MAX_PLAN_BYTES = 1_000_000;

    static ResolvedSync resolve(Sync sync, ResourceCache cache, WorkerSettings settings) {
        Map<String, Connection> connectionsByName = new TreeMap<>();
        RunPlan plan = RunPlan.resolve(sync.getMetadata().getName(), sync.getSpec(), new RunPlan.ResourceLookup() {
            @Override
            public StreamSpec getStream(String name) {
                return cache.getRequired(Stream.class, name).getSpec();
            }

            @Override
            public ConnectionSpec getConnection(String name) {
                return connectionsByName
                        .computeIfAbsent(name, _ -> cache.getRequired(Connection.class, name))
                        .getSpec();
            }
        });
        List<ValidatedConnection> connections = new ArrayList<>();
        connectionsByName.forEach((name, connection) -> RunPlan.validateResource(
                "Connection", name, () -> connections.add(ValidatedConnection.validate(connection, cache, settings))));
        if (Json.write(plan).getBytes(UTF_8).length > MAX_PLAN_BYTES) {
            throw new Failure.Misconfigured(
                    ErrorCode.PLAN_TOO_LARGE,
                    "the Sync and its Streams exceed the size limit of 1 MB. Divide the streams between several Syncs");
        }
        SyncSpec spec = plan.spec();
        var _ = new PodSettingsMapper(spec.resolvePodSpec().withDefaults(settings.pod())).toAffinity();
        List<String> connectionVersions =
                connections.stream().map(ValidatedConnection::version).toList();
        return new ResolvedSync(
                plan,
                connections,
                new SyncStatus.RunInputs(
                        InputDigests.computeSpecDigest(plan),
                        InputDigests.computeAccessDigest(spec, connectionVersions, settings),
                        InputDigests.computeConnectionsDigest(connectionVersions),
                        sync.getMetadata().getAnnotations().get(ApiConstants.RUN_ANNOTATION),
                        sync.getMetadata().getAnnotations().get(ApiConstants.FULL_REFRESH_ANNOTATION)),
                resolveDependencies(sync, cache));
    }

    private static List<Sync> resolveDependencies(Sync sync, ResourceCache cache) {
        String syncName = sync.getMetadata().getName();
        new DependencyGraph<String>(
                        name -> (name.equals(syncName) ? Optional.of(sync) : cache.find(Sync.class, name))
                                .map(member -> member.getSpec().listDependencyNames())
                                .orElse(List.of()),
                        name -> name)
                .checkNotInCycle(syncName);
        return sync.getSpec().listDependencyNames().stream()
                .map(name -> cache.getRequired(Sync.class, name))
                .toList();
    }

    boolean hasSameSpecDigest(SyncStatus.ActiveRun run) {
        return run.inputs().spec().equals(inputs.spec());
    }

    boolean hasSameSpecAndAccessDigests(SyncStatus.ActiveRun run) {
        return hasSameSpecDigest(run) && run.inputs().access().equals(inputs.access());
    }
}
