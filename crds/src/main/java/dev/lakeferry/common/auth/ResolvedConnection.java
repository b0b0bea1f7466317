package dev.lakeferry.common.auth;

import dev.lakeferry.api.connection.ConnectionSpec;
import dev.lakeferry.api.connection.VolumeSpec;
import java.net.URI;
import java.util.List;

/**
 * A Connection with its Secret and defaults applied. It contains everything that is required to connect to the store.
 */
public interface ResolvedConnection {
    /**
     * Resolves a validated {@code spec} without network access.
     *
     * @throws Failure.Misconfigured if {@code credentials} are incomplete or conflict with {@code spec}
     */
    static ResolvedConnection resolve(ConnectionSpec spec, Credentials credentials) {
        ResolvedConnection connection = spec.resolveStore().resolve(credentials);
        return spec.serviceAccountName() == null ? connection : connection.withServiceAccount();
    }

    /**
     * Returns this connection for a spec that has {@code serviceAccountName}. An implementation that can use {@link
     * AzureAuth.DefaultCredential} must override this method, so that it does not use the node's identity.
     */
    default ResolvedConnection withServiceAccount() {
        return this;
    }

    /** Returns the authentication method, as reported in the Connection's {@code status.authMode}. */
    default String authMode() {
        return "None";
    }

    /** Returns the values that must be redacted from all output. */
    default List<SecretValue> getSecrets() {
        return List.of();
    }

    /** Returns the addresses that receive the token of the pod's own identity, or an empty list if it is not used. */
    default List<URI> getWorkloadIdentityEndpoints() {
        return List.of();
    }

    /** A directory or file on a volume, which needs no credentials. */
    record Volume(VolumeSpec spec) implements ResolvedConnection {}
}
