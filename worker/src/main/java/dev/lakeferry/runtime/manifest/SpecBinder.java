package dev.lakeferry.runtime.manifest;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.lakeferry.api.connection.ConnectionSpec;
import dev.lakeferry.api.stream.StreamSpec;
import dev.lakeferry.api.sync.AffinitySchema;
import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.common.RecordInstantiator;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import io.fabric8.generator.annotation.Required;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.InputCoercionException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.cfg.CoercionAction;
import tools.jackson.databind.cfg.CoercionInputShape;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.JacksonAnnotationIntrospector;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.type.LogicalType;

/** Deserializes the spec of a resource as strictly as the Kubernetes API server validates it. */
public final class SpecBinder {
    private static final Set<String> FIELDS = Set.of("apiVersion", "kind", "metadata", "spec", "status");
    private static final ObjectMapper MAPPER = JsonMapper.builderWithJackson2Defaults()
            .annotationIntrospector(new JacksonAnnotationIntrospector() {
                @Override
                public Boolean hasRequiredMarker(MapperConfig<?> config, AnnotatedMember member) {
                    return member.hasAnnotation(Required.class);
                }
            })
            .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .enable(EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .changeDefaultNullHandling(_ -> JsonSetter.Value.forContentNulls(Nulls.FAIL))
            .withCoercionConfig(
                    LogicalType.Textual,
                    text -> text.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)
                            .setCoercion(CoercionInputShape.Float, CoercionAction.Fail)
                            .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail))
            .addModule(RecordInstantiator.createModule())
            .build();

    private SpecBinder() {}

    /** Creates and caches the deserializers of all specs, which their first use would otherwise do. */
    public static void createDeserializers() {
        List.of(ConnectionSpec.class, StreamSpec.class, SyncSpec.class).forEach(MAPPER::readerFor);
    }

    static <T> T bind(JsonNode resource, Class<T> type) {
        ManifestParser.requireKnownFields(resource, "", FIELDS);
        JsonNode spec = resource.path("spec");
        if (!spec.isObject()) {
            throw new Failure.Misconfigured(ErrorCode.INVALID_SPEC, "spec: is required");
        }
        removeNullFields(spec);
        T bound = bindNode(spec, "spec", type);
        JsonNode affinity = spec.path("pod").path("affinity");
        if (!affinity.isMissingNode()) {
            bindNode(affinity, "spec.pod.affinity", AffinitySchema.class);
        }
        return bound;
    }

    private static <T> T bindNode(JsonNode node, String nodePath, Class<T> type) {
        try {
            return MAPPER.treeToValue(node, type);
        } catch (JacksonException e) {
            String path = e.getPath().stream()
                    .map(reference -> reference.getPropertyName() != null
                            ? "." + maskUnlessName(reference.getPropertyName())
                            : "[" + reference.getIndex() + "]")
                    .collect(joining());
            throw new Failure.Misconfigured(ErrorCode.INVALID_SPEC, nodePath + path + ": " + describeError(e));
        }
    }

    /** A credential that is parsed as a field name may be truncated, so that the redactor no longer recognizes it. */
    private static String maskUnlessName(String fieldName) {
        return fieldName.matches("[\\w./-]+") ? fieldName : "***";
    }

    /** Removes null fields recursively, because the API server treats them as absent. */
    private static void removeNullFields(JsonNode node) {
        if (node instanceof ObjectNode object) {
            object.removeNulls();
        }
        node.forEach(SpecBinder::removeNullFields);
    }

    private static String describeError(JacksonException e) {
        if (e instanceof InputCoercionException) {
            return "is out of range";
        }
        if (e instanceof UnrecognizedPropertyException unknownProperty) {
            return "unknown field; the fields here are "
                    + unknownProperty.getKnownPropertyIds().stream()
                            .map(Object::toString)
                            .sorted()
                            .collect(joining(", "));
        }
        if (e.getOriginalMessage().startsWith("Missing required")) {
            return "is required";
        }
        Class<?> expectedType = e instanceof MismatchedInputException mismatch ? mismatch.getTargetType() : null;
        if (expectedType != null && expectedType.isEnum()) {
            return "must be one of "
                    + Arrays.stream(expectedType.getEnumConstants())
                            .map(value -> MAPPER.convertValue(value, String.class))
                            .collect(joining(", "));
        }
        return switch (expectedType == null ? "" : expectedType.getSimpleName()) {
            case "String" -> "must be a string; put quotes around it";
            case "Integer" -> "must be an integer";
            case "Boolean" -> "must be true or false";
            case "ArrayList" -> "must be a list";
            default -> "has the wrong type";
        };
    }
}
