package dev.lakeferry.operator.job;

import dev.lakeferry.api.sync.PodSpec;
import dev.lakeferry.common.net.CaCertificates;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpecBuilder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Builds the pod template of a run or a check as a pure function of the specs.
 *
 * @param jobName the name of the Job and of the ConfigMap that contains the plan
 * @param arguments the arguments of the {@code lakeferry} executable
 * @param writableConnections the names of the Connections whose claims must be writable
 */
public record WorkerPodFactory(
        String jobName,
        List<String> arguments,
        Collection<ValidatedConnection> connections,
        Set<String> writableConnections,
        PodSpec podOverrides,
        WorkerSettings settings) {
    public static final String CONTAINER_NAME = "worker";

    private static final String TERMINATION_LOG = "/dev/termination-log";

    /** Makes Azure's webhook inject a token for the identity of the pod's ServiceAccount. */
    private static final String WORKLOAD_IDENTITY_LABEL = "azure.workload.identity/use";

    /**
     * Prevents the cluster autoscaler and Karpenter from evicting a worker to remove its node, which would discard the
     * uncommitted rows. Pod annotations from the chart or the Sync take precedence.
     */
    private static final Map<String, String> AUTOSCALER_ANNOTATIONS =
            Map.of("cluster-autoscaler.kubernetes.io/safe-to-evict", "false", "karpenter.sh/do-not-disrupt", "true");

    PodTemplateSpec createTemplate(Map<String, String> jobLabels) {
        PodSettingsMapper settingsMapper = new PodSettingsMapper(podOverrides);
        Map<String, String> labels = new HashMap<>(podOverrides.labels());
        labels.putAll(jobLabels);
        if (connections.stream().anyMatch(ValidatedConnection::usesWorkloadIdentity)) {
            labels.put(WORKLOAD_IDENTITY_LABEL, "true");
        }
        String serviceAccount = connections.stream()
                .map(connection -> connection.spec().serviceAccountName())
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        WorkerVolumes volumes = WorkerVolumes.of(jobName, connections, writableConnections, settings.scratchVolume());
        // spotless:off
        return new PodTemplateSpecBuilder()
                .withNewMetadata()
                    .withLabels(labels)
                    .addToAnnotations(AUTOSCALER_ANNOTATIONS)
                    .addToAnnotations(podOverrides.annotations())
                .endMetadata()
                .withNewSpec()
                    .withRestartPolicy("Never")
                    .withNodeSelector(podOverrides.nodeSelector())
                    .withAffinity(settingsMapper.toAffinity())
                    .withTolerations(settingsMapper.toTolerations())
                    .withPriorityClassName(podOverrides.priorityClassName())
                    .withServiceAccountName(serviceAccount)
                    .withAutomountServiceAccountToken(false)
                    .withEnableServiceLinks(false)
                    .withImagePullSecrets(settings.imagePullSecrets())
                    .withNewSecurityContext()
                        .withRunAsNonRoot(true)
                        .withFsGroup(volumes.hasWritableClaim() ? settings.fsGroup() : null)
                        .withFsGroupChangePolicy("OnRootMismatch")
                        .withNewSeccompProfile().withType("RuntimeDefault").endSeccompProfile()
                    .endSecurityContext()
                    .withContainers(createContainer(volumes))
                    .withVolumes(volumes.volumes())
                .endSpec()
                .build();
        // spotless:on
    }

    private Container createContainer(WorkerVolumes volumes) {
        // spotless:off
        return new ContainerBuilder()
                .withName(CONTAINER_NAME)
                .withImage(settings.image())
                .withImagePullPolicy(settings.imagePullPolicy())
                .withCommand("/opt/lakeferry/bin/lakeferry")
                .withArgs(arguments)
                .addToArgs(
                        "--plan=" + WorkerVolumes.PLAN_DIRECTORY + "/" + WorkerVolumes.PLAN_FILE,
                        "--secrets=" + WorkerVolumes.SECRETS_DIRECTORY,
                        "--claims=" + WorkerVolumes.CLAIMS_DIRECTORY,
                        "--termination-log=" + TERMINATION_LOG)
                .addAllToArgs(settings.tokenHosts().stream().map(host -> "--token-host=" + host).toList())
                .addAllToArgs(settings.verbose() ? List.of("--verbose") : List.of())
                .withEnv(createEnvironment())
                .withTerminationMessagePath(TERMINATION_LOG)
                .withResources(new PodSettingsMapper(podOverrides).mergeResources(settings.resources()))
                .withVolumeMounts(volumes.mounts())
                .withNewSecurityContext()
                    .withAllowPrivilegeEscalation(false)
                    .withReadOnlyRootFilesystem(true)
                    .withNewCapabilities().withDrop("ALL").endCapabilities()
                .endSecurityContext()
                .build();
        // spotless:on
    }

    private List<EnvVar> createEnvironment() {
        List<EnvVar> variables = new ArrayList<>(settings.env());
        if (settings.caBundle() != null) {
            variables.add(new EnvVar(
                    CaCertificates.BUNDLE_VARIABLE,
                    WorkerVolumes.PLAN_DIRECTORY + "/" + WorkerVolumes.CA_BUNDLE_FILE,
                    null));
        }
        return variables;
    }
}
