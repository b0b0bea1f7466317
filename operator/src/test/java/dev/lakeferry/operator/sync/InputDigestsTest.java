package dev.lakeferry.operator.sync;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.connection.ConnectionSpec;
import dev.lakeferry.api.stream.StreamSpec;
import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.common.Json;
import dev.lakeferry.operator.job.WorkerSettings;
import dev.lakeferry.protocol.CanonicalSpec;
import dev.lakeferry.protocol.RunPlan;
import dev.lakeferry.testkit.ProjectPaths;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** The expected digests were computed by release 0.1.0. If one changes, an operator upgrade starts runs. */
class InputDigestsTest {
    private static final Path MANIFESTS = ProjectPaths.getRoot().resolve("operator/src/test/resources/digests");
    private static final String SETTINGS = """
            {"image": "lakeferry:0.1.0", "imagePullPolicy": "IfNotPresent", "imagePullSecrets": [{"name": "registry"}],
             "resources": {"requests": {"memory": "512Mi", "cpu": "1"}}, "pod": {"nodeSelector": {"pool": "data"}},
             "fsGroup": 65532, "tokenHosts": []}""";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            examples   | jobs       | csv-to-delta        | f89eb642aa98980c | 9ff516b2b6ce123c
            examples   | jobs       | csv-to-parquet      | fd7a8ba7c6bafd28 | 9ff516b2b6ce123c
            examples   | jobs       | export-new-rows     | d016776163772a32 | 9ff516b2b6ce123c
            examples   | jobs       | merge-into-postgres | 00997cb562f132d9 | 9ff516b2b6ce123c
            examples   | jobs       | replace-a-report    | 1602c09952ac1414 | 9ff516b2b6ce123c
            examples   | kubernetes | orders              | 217f68349aed717a | 399c012609f4e478
            examples   | quickstart | orders              | 76648cf3978f75d5 | 85679f0318feeb60
            examples   | kustomize  | orders              | cdcc5220e8f7ef53 | 459bd662f5ec10db
            all-fields | full       | full                | e275982d6b0dbbd2 | 19c29c261027a560
            all-fields | minimal    | minimal             | 63edd2efa5536f63 | 29afbc12c899dd33
            """)
    void keepsDigestsOfUnchangedManifests(
            String file, String namespace, String sync, String expectedSpecDigest, String expectedAccessDigest)
            throws IOException {
        List<JsonNode> resources = readDocuments(MANIFESTS.resolve(file + ".yaml")).stream()
                .filter(resource ->
                        resource.at("/metadata/namespace").asString().equals(namespace))
                .toList();
        SyncSpec spec = bindSpecs(resources, "Sync", SyncSpec.class).get(sync);
        Map<String, StreamSpec> streams = bindSpecs(resources, "Stream", StreamSpec.class);
        streams.keySet().removeIf(name -> !spec.readsStream(name));
        List<String> connectionVersions = bindSpecs(resources, "Connection", ConnectionSpec.class).values().stream()
                .map(connection -> Json.write(CanonicalSpec.of(connection)))
                .toList();

        assertThat(InputDigests.computeSpecDigest(new RunPlan(sync, spec, streams, Map.of())))
                .isEqualTo(expectedSpecDigest);
        assertThat(InputDigests.computeAccessDigest(
                        spec, connectionVersions, Json.read(SETTINGS, WorkerSettings.class)))
                .isEqualTo(expectedAccessDigest);
    }

    /** A failed Sync must run again after a proxy, an authority or a larger volume is added to the chart's values. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"env\": [{\"name\": \"HTTPS_PROXY\", \"value\": \"http://proxy\"}]",
                "\"caBundle\": \"PEM\"",
                "\"scratchVolume\": {\"emptyDir\": {\"sizeLimit\": \"50Gi\"}}"
            })
    void changesAccessDigestWithWorkerSetting(String setting) {
        SyncSpec spec = Json.read("{\"mode\": \"Append\"}", SyncSpec.class);
        WorkerSettings changed =
                Json.read(SETTINGS.replace("\"fsGroup\"", setting + ", \"fsGroup\""), WorkerSettings.class);

        assertThat(InputDigests.computeAccessDigest(spec, List.of(), changed))
                .isNotEqualTo(
                        InputDigests.computeAccessDigest(spec, List.of(), Json.read(SETTINGS, WorkerSettings.class)));
    }

    /** The API server would add a schema default to stored resources, as if a user had changed them. */
    @ParameterizedTest
    @ValueSource(strings = {"connections", "streams", "syncs"})
    void declaresNoSchemaDefaultInSpec(String plural) throws IOException {
        Path crd = ProjectPaths.getRoot().resolve("charts/lakeferry/files/crds/" + plural + ".lakeferry.dev-v1.yml");
        JsonNode schema =
                readDocuments(crd).getFirst().requiredAt("/spec/versions/0/schema/openAPIV3Schema/properties/spec");

        assertThat(schema.findValues("default")).isEmpty();
    }

    private static List<JsonNode> readDocuments(Path file) throws IOException {
        return new YAMLMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(file.toFile())
                .readAll();
    }

    private static <T> Map<String, T> bindSpecs(List<JsonNode> resources, String kind, Class<T> type) {
        return new TreeMap<>(resources.stream()
                .filter(resource -> resource.path("kind").asString().equals(kind))
                .collect(toMap(
                        resource -> resource.at("/metadata/name").asString(),
                        resource -> new KubernetesSerialization().convertValue(resource.path("spec"), type))));
    }
}
