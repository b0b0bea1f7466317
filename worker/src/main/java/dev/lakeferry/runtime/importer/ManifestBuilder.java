package dev.lakeferry.runtime.importer;

import dev.lakeferry.api.ApiConstants;
import dev.lakeferry.common.auth.CredentialPatterns;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.connector.ImportedConnection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Accumulates generated manifests. Only the Secrets contain credentials. */
public final class ManifestBuilder {
    private final Map<String, ObjectNode> resourcesByKindAndName = new LinkedHashMap<>();

    /** Adds the Connection and Secret of {@code connection}, unless they were already added. */
    void addConnection(ImportedConnection connection) {
        if (containsResource("Connection", connection.name())) {
            return;
        }
        ObjectNode spec = JsonNodeFactory.instance.objectNode();
        spec.set(connection.type().getFieldName(), connection.settings().deepCopy());
        if (!connection.secretData().isEmpty()) {
            ObjectNode secret = addResource("v1", "Secret", connection.name());
            secret.withObject("/metadata/labels").put(ApiConstants.ALLOW_LABEL, "true");
            connection.secretData().forEach(secret.putObject("stringData")::put);
            spec.putObject("secretRef").put("name", connection.name());
        }
        addResource("Connection", connection.name()).setAll(spec);
    }

    /** Returns {@code label}, with a numeric suffix if it is already in use. */
    static String findUnusedName(String label, Predicate<String> isTaken) {
        return Stream.iterate(1, i -> i + 1)
                .map(i -> i == 1 ? label : label + "-" + i)
                .filter(isTaken.negate())
                .findFirst()
                .orElseThrow();
    }

    boolean containsResource(String kind, String name) {
        return resourcesByKindAndName.containsKey(kind + "/" + name);
    }

    /** Adds a Lakeferry resource, and returns its empty spec for the caller to populate. */
    ObjectNode addResource(String kind, String name) {
        return addResource(ApiConstants.GROUP + "/" + ApiConstants.VERSION, kind, name)
                .putObject("spec");
    }

    private ObjectNode addResource(String apiVersion, String kind, String name) {
        ObjectNode resource = JsonNodeFactory.instance
                .objectNode()
                .put("apiVersion", apiVersion)
                .put("kind", kind);
        resource.putObject("metadata").put("name", name);
        resourcesByKindAndName.put(kind + "/" + name, resource);
        return resource;
    }

    /** Sets {@code fields} in the spec of every Sync. */
    public void setSyncFields(ObjectNode fields) {
        resourcesByKindAndName.values().stream()
                .filter(resource -> resource.path("kind").asString("").equals("Sync"))
                .forEach(sync -> sync.withObject("/spec").setAll(fields));
    }

    public List<JsonNode> getAllResources() {
        return List.copyOf(resourcesByKindAndName.values());
    }

    public List<JsonNode> getResourcesWithoutSecrets() {
        return getAllResources().stream()
                .filter(resource -> !resource.has("stringData"))
                .toList();
    }

    /** Returns the manifests as YAML, with each credential replaced by its key in angle brackets. */
    public String toYamlWithPlaceholders() {
        StringBuilder yaml = new StringBuilder();
        YAMLMapper mapper = new YAMLMapper();
        for (ObjectNode resource : resourcesByKindAndName.values()) {
            requireNoCredential(resource.path("kind").asString(""), "spec", resource.path("spec"));
            ObjectNode masked = resource.deepCopy();
            resource.path("stringData")
                    .propertyNames()
                    .forEach(key -> masked.withObject("/stringData").put(key, "<" + key + ">"));
            yaml.append(mapper.writeValueAsString(masked));
        }
        return yaml.toString();
    }

    /** Masking a value would silently change the manifest. SQL is exempt, because {@code password='x'} is ordinary there. */
    private static void requireNoCredential(String kind, String path, JsonNode value) {
        if (value.isString()
                && !path.equals("spec.query.sql")
                && CredentialPatterns.containsCredential(value.stringValue())) {
            throw new Failure.Misconfigured(
                    ErrorCode.MISPLACED_CREDENTIAL,
                    "%s of the %s would contain a credential. Give credentials only in the connection's URI or settings"
                            .formatted(path, kind));
        }
        if (value.isArray()) {
            value.forEach(element -> requireNoCredential(kind, path, element));
        }
        value.properties().forEach(field -> requireNoCredential(kind, path + "." + field.getKey(), field.getValue()));
    }
}
