package dev.lakeferry.connector;

import dev.lakeferry.api.connection.ConnectionSpec;
import dev.lakeferry.api.connection.VolumeSpec;
import dev.lakeferry.common.auth.ResolvedConnection;
import java.util.function.Function;

/**
 * A resolved Connection, with the location of its volume in this process's file system.
 *
 * @param volumeResolver locates the volume of a store that is a local file or directory
 */
public record ConnectionContext(
        ConnectionSpec spec, ResolvedConnection resolvedConnection, Function<VolumeSpec, VolumePath> volumeResolver) {
    /** Locates the store's file or directory. Call it only if the store {@linkplain ConnectionSpec#findVolume has one}. */
    public VolumePath resolveVolume() {
        return volumeResolver.apply(spec.findVolume().orElseThrow());
    }
}
