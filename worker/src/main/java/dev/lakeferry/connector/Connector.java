package dev.lakeferry.connector;

import dev.lakeferry.api.LocalReference;
import dev.lakeferry.api.connection.ConnectionType;
import dev.lakeferry.api.stream.StreamSpec;
import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.protocol.RunPlan;
import dev.lakeferry.spi.source.Source;
import java.util.Optional;
import java.util.function.Function;

/**
 * Access to the store of one Connection. A connector holds no resources: its sources and destination factories do.
 *
 * <p>An implementation overrides the methods of its {@link ConnectionType.Category}. Validation ensures that no other
 * method is called.
 */
public interface Connector {
    /** Creates the source of {@code stream}, whose rows will be written in {@code mode}. */
    default Source createSource(StreamSpec stream, SyncSpec.Mode mode) {
        throw new UnsupportedOperationException(getClass().getSimpleName() + " has no sources");
    }

    /**
     * Opens the destinations of {@code plan}. The caller closes the result.
     *
     * @param connectors opens any other Connection that the destination references
     */
    default DestinationFactory openDestinations(RunPlan plan, Function<LocalReference, Connector> connectors) {
        throw new UnsupportedOperationException(getClass().getSimpleName() + " has no destinations");
    }

    /** Returns the storage URI that a catalog has for the table {@code catalog.schema.table}. */
    default String getTableLocation(String qualifiedName) {
        throw new UnsupportedOperationException(getClass().getSimpleName() + " is not a catalog");
    }

    /**
     * Describes a lock for which a source or destination of this connector is waiting, and the process that holds it. Another
     * thread calls this while the run makes no progress. It may query the store.
     */
    default Optional<String> findLockWait() {
        return Optional.empty();
    }
}
