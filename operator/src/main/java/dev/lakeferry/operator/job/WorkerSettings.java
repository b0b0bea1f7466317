package dev.lakeferry.operator.job;

import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.api.sync.PodSpec;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Volume;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The configuration of worker pods, from the Helm chart's values.
 *
 * @param pod the settings of check pods, and the defaults for a Sync's {@code spec.pod}
 * @param fsGroup the group of a pod that writes to a claim; null if the cluster assigns one
 * @param verbose whether workers run with {@code --verbose}; it is in no digest, so a change starts no run
 * @param env the environment variables of every worker container
 * @param caBundle the PEM certificates that workers trust in addition to the public authorities
 * @param scratchVolume the source of the volume at {@code /tmp}, without a name; null for an {@code emptyDir}
 */
public record WorkerSettings(
        String image,
        String imagePullPolicy,
        List<LocalObjectReference> imagePullSecrets,
        ResourceRequirements resources,
        PodSpec pod,
        @Nullable Long fsGroup,
        List<String> tokenHosts,
        boolean verbose,
        List<EnvVar> env,
        @Nullable String caBundle,
        @Nullable Volume scratchVolume) {
    public WorkerSettings {
        env = requireNonNullElse(env, List.of());
    }

    /**
     * Returns the settings of a Connection check. It needs no scratch space, and an ephemeral volume would provision a
     * disk that exists as long as the finished pod.
     */
    WorkerSettings forCheck() {
        return scratchVolume == null || scratchVolume.getEphemeral() == null
                ? this
                : new WorkerSettings(
                        image,
                        imagePullPolicy,
                        imagePullSecrets,
                        resources,
                        pod,
                        fsGroup,
                        tokenHosts,
                        verbose,
                        env,
                        caBundle,
                        null);
    }
}
