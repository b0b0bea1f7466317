package dev.lakeferry.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import dev.lakeferry.api.connection.Connection;
import dev.lakeferry.api.stream.Stream;
import dev.lakeferry.api.sync.Sync;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.crdv2.generator.CRDPostProcessor;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.annotation.JsonDeserialize;

/** Runs fabric8's CRD generator, and adds the schema properties that it does not derive from annotations. */
final class CrdGenerator implements CRDPostProcessor {
    private final Class<? extends HasMetadata> kind;

    private CrdGenerator(Class<? extends HasMetadata> kind) {
        this.kind = kind;
    }

    static void generateInto(Path outputDirectory) {
        for (Class<? extends HasMetadata> kind : List.of(Connection.class, Stream.class, Sync.class)) {
            new CRDGenerator()
                    .customResourceClasses(kind)
                    .withMinQuotes(true)
                    .withPostProcessor(new CrdGenerator(kind))
                    .inOutputDir(outputDirectory.toFile())
                    .generate();
        }
    }

    static JSONSchemaProps getSchema(CustomResourceDefinition crd) {
        return crd.getSpec().getVersions().getFirst().getSchema().getOpenAPIV3Schema();
    }

    @Override
    public HasMetadata process(HasMetadata resource, String version) {
        CustomResourceDefinition crd = (CustomResourceDefinition) resource;
        // Uninstalling the chart must not delete the users' resources.
        crd.getMetadata().setAnnotations(Map.of("helm.sh/resource-policy", "keep"));

        List<String> columnOrder = Arrays.stream(kind.getAnnotationsByType(AdditionalPrinterColumn.class))
                .map(AdditionalPrinterColumn::name)
                .toList();
        crd.getSpec()
                .getVersions()
                .getFirst()
                .getAdditionalPrinterColumns()
                .sort(Comparator.comparingInt(column -> columnOrder.indexOf(column.getName())));

        JSONSchemaProps root = getSchema(crd);
        JSONSchemaProps status = root.getProperties().get("status");
        Type[] specAndStatus = ((ParameterizedType) kind.getGenericSuperclass()).getActualTypeArguments();
        setDescription(root, kind);
        setDescription(root.getProperties().get("spec"), specAndStatus[0]);
        setDescription(status, specAndStatus[1]);
        root.setRequired(List.of("spec"));

        // Helm and Flux treat a resource without a status as ready.
        status.setDefault(new ObjectMapper().createObjectNode().put("observedGeneration", -1));
        JSONSchemaProps conditions = status.getProperties().get("conditions");
        conditions.setXKubernetesListType("map");
        conditions.setXKubernetesListMapKeys(List.of("type"));
        markIntOrStringFields(root, specAndStatus[0], "spec");
        markTimestampFields(status);
        return crd;
    }

    /** Marks the fields that {@link IntOrStringDeserializer} reads. */
    private static void markIntOrStringFields(JSONSchemaProps parent, Type type, String name) {
        JSONSchemaProps schema = parent.getProperties().get(name);
        for (RecordComponent field : ((Class<?>) type).getRecordComponents()) {
            if (field.getAccessor().isAnnotationPresent(JsonDeserialize.class)) {
                JSONSchemaProps property = schema.getProperties().get(field.getName());
                JSONSchemaProps value = field.getType() == Map.class
                        ? property.getAdditionalProperties().getSchema()
                        : property;
                value.setType(null);
                value.setXKubernetesIntOrString(true);
                // For a map, the pattern applies to the values.
                property.setPattern(null);
                Pattern pattern = field.getAccessor().getAnnotation(Pattern.class);
                value.setPattern(pattern == null ? null : pattern.value());
            } else if (field.getType().isRecord()) {
                markIntOrStringFields(schema, field.getType(), field.getName());
            }
        }
    }

    /** Sets the format of the status fields whose name is {@code since} or ends with {@code Time}. */
    private static void markTimestampFields(JSONSchemaProps schema) {
        schema.getProperties().forEach((name, field) -> {
            if (name.endsWith("Time") || name.equals("since")) {
                field.setFormat("date-time");
            }
            markTimestampFields(
                    field.getItems() == null ? field : field.getItems().getSchema());
        });
    }

    private static void setDescription(JSONSchemaProps schema, Type type) {
        schema.setDescription(
                ((Class<?>) type).getAnnotation(JsonClassDescription.class).value());
    }
}
