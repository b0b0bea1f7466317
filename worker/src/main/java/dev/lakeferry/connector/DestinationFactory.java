package dev.lakeferry.connector;

import dev.lakeferry.api.sync.StreamEntry;
import dev.lakeferry.spi.destination.Destination;

/** Creates the {@link Destination} of each stream of one run. Closing it closes any connection that they share. */
public interface DestinationFactory extends AutoCloseable {
    Destination createDestination(StreamEntry stream);

    @Override
    default void close() {}
}
