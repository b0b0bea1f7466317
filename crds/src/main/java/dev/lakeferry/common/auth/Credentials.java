package dev.lakeferry.common.auth;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.api.connection.ConnectionSpec;
import dev.lakeferry.api.connection.SecretKey;
import dev.lakeferry.api.connection.SecretReference;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.net.CaCertificates;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The values that a Connection uses from its Secret. */
public record Credentials(Map<SecretKey, Entry> entries) {
    public static final Credentials NONE = new Credentials(Map.of());

    /** A credential, and the name of its key in the Secret. */
    public record Entry(String keyInSecret, SecretValue value) {
        /** Creates an entry without the trailing newline that {@code echo} and editors append to {@code rawValue}. */
        public static Entry of(String keyInSecret, String rawValue) {
            return new Entry(keyInSecret, new SecretValue(rawValue.replaceFirst("\r?\n\\z", "")));
        }
    }

    /** Selects the keys that {@code connection} supports from {@code data}, the decoded data of its Secret. */
    public static Credentials select(ConnectionSpec connection, Map<String, String> data) {
        SecretReference secret = requireNonNull(connection.secretRef());
        Set<SecretKey> supportedKeys = connection.resolveSecretKeys();
        Map<SecretKey, Entry> entries = new EnumMap<>(SecretKey.class);
        for (SecretKey key : supportedKeys) {
            findKey(key, secret, data.keySet())
                    .ifPresent(name -> entries.put(key, Entry.of(name, requireNonNull(data.get(name)))));
        }
        entries.forEach((key, entry) -> {
            if (entry.value().reveal().equals("<" + key + ">")) {
                throw new Failure.Misconfigured(
                        ErrorCode.INCOMPLETE_CONNECTION,
                        "Secret '%s' still has the placeholder for %s. Put the value in its place"
                                .formatted(secret.name(), key));
            }
        });
        if (entries.isEmpty()) {
            throw new Failure.Misconfigured(
                    ErrorCode.INCOMPLETE_CONNECTION,
                    "Secret '%s' has none of the keys %s; add one, or map one to its key in spec.secretRef.keys"
                            .formatted(secret.name(), supportedKeys));
        }
        if (entries.keySet().equals(Set.of(SecretKey.CA_CERTIFICATE))) {
            rejectUnknownKeys(connection, secret, data.keySet());
        }
        return new Credentials(entries);
    }

    /**
     * A Secret without credentials selects the default identity, so a misnamed credential must not be ignored. The other
     * keys of a TLS Secret are allowed, and so is any key if {@code secret} maps the keys explicitly.
     */
    private static void rejectUnknownKeys(ConnectionSpec connection, SecretReference secret, Set<String> keysInSecret) {
        Set<SecretKey> knownKeys = connection.resolveType().getSecretKeys();
        boolean hasUnknownKey = keysInSecret.stream()
                .anyMatch(name -> !name.matches("(tls|ca)\\.(crt|key)")
                        && knownKeys.stream().noneMatch(key -> key.matchesName(name)));
        if (hasUnknownKey && secret.keys().isEmpty()) {
            throw new Failure.Misconfigured(
                    ErrorCode.INCOMPLETE_CONNECTION,
                    ("Secret '%s' has ca.crt and an unknown key, but no credential. Rename that key to one of %s, or map it in spec.secretRef.keys. "
                                    + "To use only the certificate, set spec.secretRef.keys to {ca.crt: ca.crt}")
                            .formatted(secret.name(), connection.resolveSecretKeys()));
        }
    }

    private static Optional<String> findKey(SecretKey key, SecretReference secret, Set<String> keysInSecret) {
        for (Map.Entry<String, String> mapping : secret.keys().entrySet()) {
            if (key.matchesName(mapping.getKey())) {
                if (!keysInSecret.contains(mapping.getValue())) {
                    throw new Failure.Misconfigured(
                            ErrorCode.INCOMPLETE_CONNECTION,
                            "Secret '%s' has no key '%s', which spec.secretRef.keys gives for %s"
                                    .formatted(secret.name(), mapping.getValue(), key));
                }
                return Optional.of(mapping.getValue());
            }
        }
        List<String> matchingKeys = keysInSecret.stream()
                .filter(name -> key.matchesName(name) && !secret.keys().containsValue(name))
                .sorted()
                .toList();
        if (matchingKeys.size() > 1) {
            throw new Failure.Misconfigured(
                    ErrorCode.CONFLICTING_CONNECTION_SETTINGS,
                    "Secret '%s' has the keys %s, which all mean %s; choose one in spec.secretRef.keys"
                            .formatted(secret.name(), matchingKeys, key));
        }
        return matchingKeys.stream().findFirst();
    }

    /** Parses {@code ca.crt}. An empty value, which some certificate issuers write, is equivalent to a missing key. */
    CaCertificates parseCaCertificates() {
        String pem = get(SecretKey.CA_CERTIFICATE).orElse("");
        return pem.isBlank() ? CaCertificates.NONE : CaCertificates.parse("the Secret's ca.crt", pem);
    }

    Credentials without(SecretKey key) {
        Map<SecretKey, Entry> remaining = new EnumMap<>(SecretKey.class);
        remaining.putAll(entries);
        remaining.remove(key);
        return new Credentials(remaining);
    }

    Optional<String> get(SecretKey key) {
        return Optional.ofNullable(entries.get(key)).map(entry -> entry.value().reveal());
    }
}
