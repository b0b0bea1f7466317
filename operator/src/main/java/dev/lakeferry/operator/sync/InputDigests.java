package dev.lakeferry.operator.sync;

import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.common.Digests;
import dev.lakeferry.operator.job.WorkerSettings;
import dev.lakeferry.protocol.CanonicalSpec;
import dev.lakeferry.protocol.RunPlan;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Computes the digests in a Sync's status. A change in one starts a run, so they must be equal in every release. */
final class InputDigests {
    private InputDigests() {}

    /** Returns {@code inputs.spec}, which covers what the Sync and its Streams load. */
    static String computeSpecDigest(RunPlan plan) {
        Map<String, JsonNode> streams = new TreeMap<>();
        plan.streams().forEach((name, stream) -> streams.put(name, CanonicalSpec.of(stream)));
        return Digests.computeJsonDigest(List.of(CanonicalSpec.of(plan.spec()), streams));
    }

    /** Returns {@code inputs.access}, which covers everything else that can make a failed run succeed. */
    static String computeAccessDigest(SyncSpec spec, List<String> connectionVersions, WorkerSettings settings) {
        return Digests.computeJsonDigest(List.of(
                connectionVersions,
                describeSettings(settings),
                CanonicalSpec.of(spec.resolvePodSpec()),
                spec.resolveRetryLimit(),
                spec.resolveParallelism(),
                spec.parseTimeout().map(timeout -> "Optional[" + timeout + "]").orElse("Optional.empty")));
    }

    /** Returns {@code inputs.connections}, which unlike {@code inputs.access} does not change with the worker image. */
    static String computeConnectionsDigest(List<String> connectionVersions) {
        return Digests.computeJsonDigest(connectionVersions);
    }

    /** A setting that a later release adds must be included only if it differs from its default. */
    private static JsonNode describeSettings(WorkerSettings settings) {
        ObjectNode fields = JsonNodeFactory.instance
                .objectNode()
                .put("image", settings.image())
                .put("imagePullPolicy", settings.imagePullPolicy())
                .putPOJO("imagePullSecrets", settings.imagePullSecrets())
                .putPOJO("resources", settings.resources())
                .putPOJO("pod", CanonicalSpec.of(settings.pod()));
        if (settings.fsGroup() != null) {
            fields.put("fsGroup", settings.fsGroup());
        }
        if (!settings.env().isEmpty()) {
            fields.putPOJO("env", settings.env());
        }
        if (settings.caBundle() != null) {
            fields.put("caBundle", settings.caBundle());
        }
        if (settings.scratchVolume() != null) {
            fields.putPOJO("scratchVolume", settings.scratchVolume());
        }
        return fields.putPOJO("tokenHosts", settings.tokenHosts());
    }
}
