package dev.lakeferry.operator.job;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.api.connection.ConnectionSpec;
import dev.lakeferry.api.connection.SecretKey;
import dev.lakeferry.common.Json;
import dev.lakeferry.operator.kubernetes.OwnedResources;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.KeyToPathBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The volumes of a worker pod: the plan, only the required Secret keys, the claims and a temporary directory. */
record WorkerVolumes(List<Volume> volumes, List<VolumeMount> mounts) {
    static final String PLAN_DIRECTORY = "/var/run/lakeferry/plan";
    static final String SECRETS_DIRECTORY = "/var/run/lakeferry/secrets";
    static final String CLAIMS_DIRECTORY = "/var/run/lakeferry/claims";

    static final String PLAN_FILE = "plan.json";
    static final String CA_BUNDLE_FILE = "ca-bundle.pem";

    /** Mode 0444. The files are owned by root, and the worker is the only process that mounts them. */
    private static final int WORLD_READABLE_MODE = 0b100_100_100;

    static WorkerVolumes of(
            String configMapName,
            Collection<ValidatedConnection> connections,
            Set<String> writableConnections,
            @Nullable Volume scratchVolume) {
        WorkerVolumes result = new WorkerVolumes(new ArrayList<>(), new ArrayList<>());
        result.addVolume(
                "plan",
                PLAN_DIRECTORY,
                true,
                new VolumeBuilder().withNewConfigMap().withName(configMapName).endConfigMap());

        result.addVolume(
                "scratch",
                "/tmp",
                false,
                scratchVolume == null ? new VolumeBuilder().withNewEmptyDir().endEmptyDir() : scratchVolume.edit());

        Map<String, Boolean> readOnlyByClaim = new TreeMap<>();
        connections.forEach(connection -> {
            ConnectionSpec spec = connection.spec();
            if (spec.secretRef() != null) {
                result.addSecretVolume(connection.name(), spec.secretRef().name(), connection.secretKeys());
            }
            spec.findVolume()
                    .ifPresent(volume -> readOnlyByClaim.merge(
                            requireNonNull(volume.claimName()),
                            !writableConnections.contains(connection.name()),
                            Boolean::logicalAnd));
        });
        readOnlyByClaim.forEach((claim, readOnly) -> result.addVolume(
                "claim-" + result.volumes.size(),
                CLAIMS_DIRECTORY + "/" + claim,
                readOnly,
                new VolumeBuilder().withNewPersistentVolumeClaim(claim, readOnly)));
        return result;
    }

    private void addSecretVolume(String connection, String secretName, Map<SecretKey, String> keys) {
        List<KeyToPath> items = keys.entrySet().stream()
                .map(key -> new KeyToPathBuilder()
                        .withKey(key.getValue())
                        .withPath(key.getKey().toString())
                        .build())
                .toList();
        addVolume(
                "secret-" + volumes.size(),
                SECRETS_DIRECTORY + "/" + connection,
                true,
                new VolumeBuilder()
                        .withNewSecret()
                        .withSecretName(secretName)
                        .withItems(items)
                        .withDefaultMode(WORLD_READABLE_MODE)
                        .endSecret());
    }

    private void addVolume(String name, String mountPath, boolean readOnly, VolumeBuilder source) {
        volumes.add(source.withName(name).build());
        mounts.add(new VolumeMountBuilder()
                .withName(name)
                .withMountPath(mountPath)
                .withReadOnly(readOnly)
                .build());
    }

    /** The ConfigMap also contains {@code caBundle}, because a pod can mount only objects of its own namespace. */
    static ConfigMap createPlanConfigMap(Job job, Object plan, @Nullable String caBundle) {
        return new ConfigMapBuilder()
                .withMetadata(
                        OwnedResources.createMetadata(job, job.getMetadata().getName(), Map.of()))
                .withImmutable(true)
                .addToData(PLAN_FILE, Json.write(plan))
                .addToData(caBundle == null ? Map.of() : Map.of(CA_BUNDLE_FILE, caBundle))
                .build();
    }

    /** Returns whether the pod writes to a PersistentVolumeClaim, including the one of an ephemeral volume. */
    boolean hasWritableClaim() {
        return volumes.stream()
                .anyMatch(volume -> volume.getEphemeral() != null
                        || (volume.getPersistentVolumeClaim() != null
                                && !volume.getPersistentVolumeClaim().getReadOnly()));
    }
}
