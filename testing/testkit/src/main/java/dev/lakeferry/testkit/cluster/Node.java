package dev.lakeferry.testkit.cluster;

import dev.lakeferry.testkit.Loopback;
import io.fabric8.kubernetes.api.model.BindingBuilder;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Path;

/** The only node of the cluster: its API object, its root directory and the webhook that mutates its Pods. */
record Node(KubernetesClient client, ApiEndpoint api, Path rootDirectory, WorkloadIdentityWebhook webhook) {
    static final String NAME = "pod-runner";

    /** Tells the API server where to ask for logs. */
    void register(int logPort) {
        client.resource(new NodeBuilder()
                        .withNewMetadata()
                        .withName(NAME)
                        .endMetadata()
                        .withNewStatus()
                        .addNewAddress(Loopback.HOST, "InternalIP")
                        .withNewDaemonEndpoints()
                        .withNewKubeletEndpoint(logPort)
                        .endDaemonEndpoints()
                        .addNewCondition()
                        .withType("Ready")
                        .withStatus("True")
                        .endCondition()
                        .endStatus()
                        .build())
                .create();
    }

    void bind(Pod pod) {
        client.bindings()
                .inNamespace(pod.getMetadata().getNamespace())
                .resource(new BindingBuilder()
                        .withNewMetadata()
                        .withName(pod.getMetadata().getName())
                        .withUid(pod.getMetadata().getUid())
                        .endMetadata()
                        .withNewTarget()
                        .withKind("Node")
                        .withName(NAME)
                        .endTarget()
                        .build())
                .create();
    }

    Path getPodDirectory(Pod pod) {
        return rootDirectory.resolve("pods", pod.getMetadata().getUid());
    }

    Path getClaimDirectory(String namespace, String claimName) {
        return rootDirectory.resolve("claims", namespace, claimName);
    }
}
