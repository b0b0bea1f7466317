package dev.lakeferry.testkit.cluster;

import dev.lakeferry.testkit.azure.FakeEntraServer;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import org.jspecify.annotations.Nullable;

/** A fake of the Azure workload identity webhook. It mutates the Pod that runs, not the API object. */
final class WorkloadIdentityWebhook {
    private static final String USE_LABEL = "azure.workload.identity/use";
    private static final String CLIENT_ID_ANNOTATION = "azure.workload.identity/client-id";
    private static final String TOKEN = "azure-identity-token";
    private static final String TOKEN_DIRECTORY = "/var/run/secrets/azure/tokens";

    private final KubernetesClient client;
    private volatile @Nullable FakeEntraServer entra;

    WorkloadIdentityWebhook(KubernetesClient client) {
        this.client = client;
    }

    void enable(FakeEntraServer authority) {
        entra = authority;
    }

    PodFields mutate(PodFields fields) {
        FakeEntraServer authority = entra;
        if (authority == null
                || !"true".equals(fields.pod().getMetadata().getLabels().get(USE_LABEL))) {
            return fields;
        }
        Pod pod = new PodBuilder(fields.pod()).build();
        pod.getSpec().getVolumes().add(createTokenVolume());
        Container container = pod.getSpec().getContainers().getFirst();
        container
                .getVolumeMounts()
                .add(new VolumeMountBuilder()
                        .withName(TOKEN)
                        .withMountPath(TOKEN_DIRECTORY)
                        .build());
        addUnlessSet(container, "AZURE_CLIENT_ID", findClientId(fields));
        addUnlessSet(container, "AZURE_TENANT_ID", authority.getTenantId());
        addUnlessSet(container, "AZURE_AUTHORITY_HOST", authority.getAuthorityHost());
        addUnlessSet(container, "AZURE_FEDERATED_TOKEN_FILE", TOKEN_DIRECTORY + "/" + TOKEN);
        return new PodFields(pod, fields.address());
    }

    private String findClientId(PodFields fields) {
        String name = fields.resolveField("spec.serviceAccountName");
        ServiceAccount account = client.serviceAccounts()
                .inNamespace(fields.getNamespace())
                .withName(name)
                .get();
        if (account == null) {
            throw new CannotStartException("ServiceAccount " + name + " not found");
        }
        return account.getMetadata().getAnnotations().getOrDefault(CLIENT_ID_ANNOTATION, "");
    }

    private static Volume createTokenVolume() {
        return new VolumeBuilder()
                .withName(TOKEN)
                .withNewProjected()
                .addNewSource()
                .withNewServiceAccountToken()
                .withAudience(FakeEntraServer.EXCHANGE_AUDIENCE)
                .withExpirationSeconds(3600L)
                .withPath(TOKEN)
                .endServiceAccountToken()
                .endSource()
                .endProjected()
                .build();
    }

    private static void addUnlessSet(Container container, String name, String value) {
        if (container.getEnv().stream().noneMatch(variable -> variable.getName().equals(name))) {
            container.getEnv().add(new EnvVar(name, value, null));
        }
    }
}
