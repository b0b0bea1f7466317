package dev.lakeferry.operator.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.api.connection.Connection;
import dev.lakeferry.api.connection.ConnectionSpec;
import dev.lakeferry.api.connection.SecretKey;
import dev.lakeferry.common.Json;
import dev.lakeferry.common.auth.Credentials;
import dev.lakeferry.common.auth.ResolvedConnection;
import dev.lakeferry.common.auth.WorkloadIdentityPolicy;
import dev.lakeferry.operator.kubernetes.ResourceCache;
import dev.lakeferry.protocol.CanonicalSpec;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import java.util.Base64;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;

/**
 * A valid Connection whose Secret, ServiceAccount and claim exist and have the allow label. It contains no credentials.
 *
 * @param secretKeys the name in the Secret of each key that a worker needs
 * @param version changes with the Connection's spec, its Secret and its ServiceAccount's annotations
 */
public record ValidatedConnection(
        String name,
        ConnectionSpec spec,
        String authMode,
        boolean usesWorkloadIdentity,
        Map<SecretKey, String> secretKeys,
        String version) {
    public static ValidatedConnection validate(Connection connection, ResourceCache cache, WorkerSettings settings) {
        ConnectionSpec spec = connection.getSpec();
        spec.validate();
        spec.findVolume()
                .ifPresent(
                        volume -> cache.getRequired(PersistentVolumeClaim.class, requireNonNull(volume.claimName())));
        Credentials credentials = Credentials.NONE;
        String version = Json.write(CanonicalSpec.of(spec));
        if (spec.secretRef() != null) {
            Secret secret = cache.getRequired(Secret.class, spec.secretRef().name());
            credentials = Credentials.select(spec, decodeSecret(secret));
            // Use the resource version: a digest of the values would let a reader of the status test password guesses.
            version += secret.getMetadata().getResourceVersion();
        }
        if (spec.serviceAccountName() != null) {
            version += Json.write(cache.getRequired(ServiceAccount.class, spec.serviceAccountName())
                    .getMetadata()
                    .getAnnotations());
        }
        ResolvedConnection resolvedConnection = ResolvedConnection.resolve(spec, credentials);
        new WorkloadIdentityPolicy(settings.tokenHosts()).enforce(spec, resolvedConnection);
        Map<SecretKey, String> keys = new EnumMap<>(SecretKey.class);
        credentials.entries().forEach((key, entry) -> keys.put(key, entry.keyInSecret()));
        return new ValidatedConnection(
                connection.getMetadata().getName(),
                spec,
                resolvedConnection.authMode(),
                WorkloadIdentityPolicy.appliesTo(resolvedConnection),
                keys,
                version);
    }

    private static Map<String, String> decodeSecret(Secret secret) {
        Map<String, String> values = new HashMap<>();
        secret.getData()
                .forEach((key, value) ->
                        values.put(key, new String(Base64.getDecoder().decode(requireNonNullElse(value, "")), UTF_8)));
        return values;
    }
}
