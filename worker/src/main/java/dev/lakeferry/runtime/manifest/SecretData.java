package dev.lakeferry.runtime.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.api.connection.SecretKey;
import dev.lakeferry.common.auth.Redactor;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;

/** The decoded values of a Secret. {@code toString} does not expose them. */
final class SecretData {
    private static final Set<String> FIELDS =
            Set.of("apiVersion", "kind", "metadata", "type", "immutable", "data", "stringData");

    private static final Set<SecretKey> CONFIDENTIAL_KEYS = Set.of(
            SecretKey.ACCOUNT_KEY, SecretKey.SAS_TOKEN, SecretKey.CLIENT_SECRET, SecretKey.PASSWORD, SecretKey.TOKEN);

    private final Map<String, String> values = new HashMap<>();

    SecretData(JsonNode secret) {
        ManifestParser.requireKnownFields(secret, "", FIELDS);
        readEntries(
                secret,
                "data",
                encoded -> new String(Base64.getDecoder().decode(encoded.replaceAll("\\s", "")), UTF_8));
        readEntries(secret, "stringData", text -> text);
    }

    private void readEntries(JsonNode secret, String field, UnaryOperator<String> decoder) {
        int position = 0;
        for (Map.Entry<String, JsonNode> entry : secret.path(field).properties()) {
            position++;
            Optional<SecretKey> key = Arrays.stream(SecretKey.values())
                    .filter(candidate -> candidate.matchesName(entry.getKey()))
                    .findFirst();
            // Any other key may be a credential: YAML reads {password:x} as a key without a value.
            String location =
                    key.isPresent() ? field + "." + entry.getKey() : "entry %d of %s".formatted(position, field);
            if (!entry.getValue().isString()) {
                throw new Failure.Misconfigured(
                        ErrorCode.INVALID_MANIFEST,
                        location + " must be a string; put quotes around it, and a space after the colon");
            }
            String value;
            try {
                value = decoder.apply(entry.getValue().stringValue());
            } catch (IllegalArgumentException e) {
                throw new Failure.Misconfigured(
                        ErrorCode.INVALID_MANIFEST, location + " is not base64; plain text goes in stringData");
            }
            values.put(entry.getKey(), value);
            Redactor.getCurrent().registerCredentialsIn(value);
            if (key.filter(CONFIDENTIAL_KEYS::contains).isPresent()) {
                Redactor.getCurrent().registerSecret(value);
            }
        }
    }

    Map<String, String> getValues() {
        return values;
    }
}
