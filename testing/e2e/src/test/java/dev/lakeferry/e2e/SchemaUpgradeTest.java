package dev.lakeferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.api.sync.SyncStatus;
import dev.lakeferry.testkit.Manifests;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaPropsBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** A Sync that was stored before the schema validated durations, quantities and affinity must remain usable. */
@Order(4)
class SchemaUpgradeTest {
    private static final String INVALID_FIELDS =
            "timeout: soon, pod: {resources: {limits: {memory: 1GB}}, affinity: {nodeAfinity: {}, podAffinity: {}}}";

    private final KubernetesClient client = SharedCluster.CLUSTER.getClient();
    private final Resource<CustomResourceDefinition> crd =
            client.apiextensions().v1().customResourceDefinitions().withName("syncs.lakeferry.dev");

    @Test
    void reconcilesAndUpdatesStoredSyncThatViolatesSchema() {
        TestNamespace testNamespace = TestNamespace.create(SharedCluster.CLUSTER, "stored");
        JSONSchemaProps specSchema = getRootSchema(crd.get()).getProperties().get("spec");
        setSpecSchema(new JSONSchemaPropsBuilder()
                .withType("object")
                .withXKubernetesPreserveUnknownFields(true)
                .build());
        try {
            await().atMost(Duration.ofMinutes(1))
                    .ignoreException(KubernetesClientException.class)
                    .untilAsserted(() -> createSync("t"));
        } finally {
            setSpecSchema(specSchema);
        }
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThatThrownBy(
                                () -> client.resource(Manifests.formatSync("new", "warehouse", "timeout: soon"))
                                        .inNamespace("stored")
                                        .dryRun()
                                        .create())
                        .hasMessageContaining("spec.timeout in body should match"));

        testNamespace.applyArgoAction("suspend");
        SyncStatus status = testNamespace.awaitSync("t", current -> current.observedGeneration() == 2);
        assertThat(status.findCondition("Stalled").orElseThrow().message())
                .contains("'soon' is not a duration", "'1GB' is not a quantity");
        assertThat(testNamespace.getResource(Sync.class, "t").getSpec().pod().affinity())
                .hasToString("{\"podAffinity\":{}}");
    }

    private void createSync(String name) {
        client.resource(Manifests.formatSync(name, "warehouse", INVALID_FIELDS))
                .inNamespace("stored")
                .create();
    }

    private void setSpecSchema(JSONSchemaProps specSchema) {
        CustomResourceDefinition definition = crd.get();
        getRootSchema(definition).getProperties().put("spec", specSchema);
        definition.setMetadata(new ObjectMetaBuilder(definition.getMetadata())
                .withManagedFields(List.of())
                .withResourceVersion(null)
                .build());
        definition.setStatus(null);
        // Another field manager would make the next Helm command fail with a conflict.
        client.resource(definition).fieldManager("helm").forceConflicts().serverSideApply();
    }

    private static JSONSchemaProps getRootSchema(CustomResourceDefinition definition) {
        return definition.getSpec().getVersions().getFirst().getSchema().getOpenAPIV3Schema();
    }
}
