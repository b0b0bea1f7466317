package dev.lakeferry.connector.storage;

import dev.lakeferry.api.LocalReference;
import dev.lakeferry.api.stream.StreamSpec;
import dev.lakeferry.connector.Connector;
import dev.lakeferry.connector.DestinationFactory;
import dev.lakeferry.protocol.RunPlan;
import dev.lakeferry.spi.source.Source;
import java.util.Optional;
import java.util.function.Function;

/**
 * One way to lay out data in an object store, such as plain files or a table format. A handler works with every {@link
 * StorageConnector}. Like a {@code ConnectorFactory}, it loads its libraries only when a spec selects it.
 */
public interface StorageHandler {
    /** Creates the source of {@code stream}, or returns empty if the stream selects another handler. */
    Optional<Source> createSource(StreamSpec stream, StorageConnector storage);

    /** Opens the destinations of {@code plan}, or returns empty if its destination selects another handler. */
    Optional<DestinationFactory> openDestinations(
            RunPlan plan, StorageConnector storage, Function<LocalReference, Connector> connectors);
}
