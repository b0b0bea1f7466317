package dev.lakeferry.runtime;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.api.connection.ConnectionSpec;
import dev.lakeferry.api.connection.SecretKey;
import dev.lakeferry.common.auth.Credentials;
import dev.lakeferry.common.auth.ResolvedConnection;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.connector.ConnectionContext;
import dev.lakeferry.connector.VolumePath;
import dev.lakeferry.runtime.manifest.Manifest;
import dev.lakeferry.runtime.manifest.ManifestSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;

/** Resolves a Connection from the manifests of a command line, or from the mounts of a pod. */
public final class ConnectionContexts {
    private ConnectionContexts() {}

    public static ConnectionContext fromManifests(ManifestSet manifests, String namespace, String name) {
        Manifest<ConnectionSpec> connection = manifests.getConnection(namespace, name);
        return new ConnectionContext(connection.spec(), manifests.resolveConnection(connection), volume -> {
            Path path = VolumePath.resolveRealPath(connection.file().resolveSibling(volume.path()));
            return new VolumePath(path, path.toString(), requireNonNull(path.getRoot()));
        });
    }

    public static ConnectionContext fromPodMounts(
            String name, ConnectionSpec spec, Path secretDirectory, Path claimsDirectory) {
        Map<SecretKey, Credentials.Entry> entries = new EnumMap<>(SecretKey.class);
        for (SecretKey key : SecretKey.values()) {
            Path file = secretDirectory.resolve(key.toString());
            try {
                entries.put(key, Credentials.Entry.of(key.toString(), Files.readString(file)));
            } catch (NoSuchFileException e) {
                // The operator mounts only the keys that the Connection uses.
            } catch (IOException e) {
                throw new Failure.Misconfigured(
                        ErrorCode.MALFORMED_CREDENTIAL,
                        "the key %s of Connection '%s' cannot be read as UTF-8 text".formatted(key, name));
            }
        }
        return new ConnectionContext(spec, ResolvedConnection.resolve(spec, new Credentials(entries)), volume -> {
            Path relativePath =
                    Path.of(requireNonNull(volume.claimName()), volume.path()).normalize();
            return new VolumePath(
                    claimsDirectory.resolve(relativePath),
                    relativePath.toString(),
                    VolumePath.resolveRealPath(claimsDirectory.resolve(volume.claimName())));
        });
    }
}
