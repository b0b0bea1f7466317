package dev.lakeferry.api;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import java.util.List;
import java.util.TreeMap;

/** Renders {@code docs/api.md}, which lists every field of the CRDs. */
final class ApiReference {
    /** The Kubernetes API reference describes the children of this field. */
    static final String KUBERNETES_FIELD = "affinity";

    private final StringBuilder page = new StringBuilder(
            "# API reference\n\nEvery field of `lakeferry.dev/v1alpha1`, as `kubectl explain` shows it. `./dev crds` generates this page.\n");

    static String render(List<CustomResourceDefinition> crds) {
        ApiReference reference = new ApiReference();
        crds.forEach(reference::addKind);
        return reference.page.toString();
    }

    private void addKind(CustomResourceDefinition crd) {
        JSONSchemaProps root = CrdGenerator.getSchema(crd);
        var names = crd.getSpec().getNames();
        page.append("\n## %s\n\n%s Its short name is `%s`.\n"
                .formatted(
                        names.getKind(),
                        root.getDescription(),
                        names.getShortNames().getFirst()));
        for (String section : List.of("spec", "status")) {
            page.append("\n| in `%s` | type | meaning |\n|---|---|---|\n".formatted(section));
            addFields("", root.getProperties().get(section));
        }
    }

    private void addFields(String prefix, JSONSchemaProps object) {
        new TreeMap<>(object.getProperties()).forEach((name, field) -> {
            page.append("| `%s%s` | %s%s | %s |\n"
                    .formatted(
                            prefix,
                            name,
                            describeType(field),
                            object.getRequired().contains(name) ? ", required" : "",
                            field.getDescription().replaceAll("[|*<_]", "\\\\$0")));
            if (name.equals(KUBERNETES_FIELD)) {
                return;
            }
            if (field.getItems() == null) {
                addFields(prefix + name + ".", field);
            } else {
                addFields(prefix + name + "[].", field.getItems().getSchema());
            }
        });
    }

    private static String describeType(JSONSchemaProps field) {
        if (field.getEnum() != null && !field.getEnum().isEmpty()) {
            return field.getEnum().stream()
                    .map(value -> "`" + value.asString() + "`")
                    .collect(joining(", "));
        }
        if (field.getItems() != null) {
            return "list of " + describeType(field.getItems().getSchema());
        }
        return Boolean.TRUE.equals(field.getXKubernetesIntOrString())
                ? "integer or string"
                : field.getAdditionalProperties() != null ? "map" : requireNonNullElse(field.getType(), "object");
    }
}
