package dev.lakeferry.api.connection;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.lakeferry.api.ValidationErrors;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.Map;
import java.util.Set;

public record SecretReference(
        @Required @JsonPropertyDescription("The name of a Secret in the same namespace.") @Size(min = 1, max = 253)
        String name,

        @JsonPropertyDescription("Maps a supported credential key to its key in the Secret, such as account_key: key1.")
        Map<String, String> keys) {
    public SecretReference {
        keys = requireNonNullElse(keys, Map.of());
    }

    void validate(Set<SecretKey> supportedKeys, ValidationErrors errors) {
        errors.checkNotEmpty("spec.secretRef.name", name);
        for (String key : keys.keySet()) {
            if (supportedKeys.stream().noneMatch(candidate -> candidate.matchesName(key))) {
                errors.add("spec.secretRef.keys", "'%s' is not one of %s".formatted(key, supportedKeys));
            }
        }
    }
}
