package dev.lakeferry.connector.delta;

import dev.lakeferry.api.LocalReference;
import dev.lakeferry.api.connection.ConnectionSpec;
import dev.lakeferry.api.stream.StreamSpec;
import dev.lakeferry.api.sync.DeltaSpec;
import dev.lakeferry.api.sync.StreamEntry;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.path.StorageDirectory;
import dev.lakeferry.connector.Connector;
import dev.lakeferry.connector.DestinationFactory;
import dev.lakeferry.connector.delta.log.ReaderVersionPolicy;
import dev.lakeferry.connector.delta.log.TableLocation;
import dev.lakeferry.connector.storage.StorageConnector;
import dev.lakeferry.connector.storage.StorageHandler;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.protocol.RunPlan;
import dev.lakeferry.spi.destination.Destination;
import dev.lakeferry.spi.source.Source;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Handles {@code delta} in a Stream and in a Sync's destination. */
public final class DeltaStorageHandler implements StorageHandler {
    private final WorkerContext workerContext;

    public DeltaStorageHandler(WorkerContext workerContext) {
        this.workerContext = workerContext;
    }

    @Override
    public Optional<Source> createSource(StreamSpec stream, StorageConnector storage) {
        if (stream.delta() == null) {
            return Optional.empty();
        }
        return Optional.of(new DeltaSource(
                openLocation(storage, stream.delta().resolveDirectory(storage.getSpec())), workerContext));
    }

    @Override
    public Optional<DestinationFactory> openDestinations(
            RunPlan plan, StorageConnector storage, Function<LocalReference, Connector> connectors) {
        DeltaSpec delta = plan.spec().destination().delta();
        if (delta == null) {
            return Optional.empty();
        }
        LocalReference catalog = delta.catalogRef();
        if (catalog != null) {
            return Optional.of(new CatalogDestinationFactory(
                    delta, plan.getConnection(catalog), connectors.apply(catalog), storage, workerContext));
        }
        ObjectStore store = storage.openOrCreateStore(
                delta.resolveBaseDirectory(storage.getSpec()).container());
        return Optional.of(new PathDestinationFactory(delta, storage, store, workerContext));
    }

    private static TableLocation openLocation(StorageConnector storage, StorageDirectory directory) {
        return createLocation(storage, storage.openStore(directory.container()), directory);
    }

    private static TableLocation createLocation(
            StorageConnector storage, ObjectStore store, StorageDirectory directory) {
        return new TableLocation(store, directory.prefix(), uri -> storage.findObjectPath(directory.container(), uri));
    }

    private record PathDestinationFactory(
            DeltaSpec spec, StorageConnector storage, ObjectStore store, WorkerContext workerContext)
            implements DestinationFactory {
        @Override
        public Destination createDestination(StreamEntry stream) {
            return new DeltaDestination(
                    createLocation(storage, store, spec.resolveTableDirectory(stream, storage.getSpec())),
                    spec.partitionBy(),
                    spec.createsTables()
                            ? new DeltaDestination.IfMissing.Create()
                            : new DeltaDestination.IfMissing.Fail("createTable is false"),
                    new ReaderVersionPolicy(spec.maxReaderVersion()),
                    workerContext);
        }
    }

    private record CatalogDestinationFactory(
            DeltaSpec spec,
            ConnectionSpec catalogSpec,
            Connector catalog,
            StorageConnector storage,
            WorkerContext workerContext)
            implements DestinationFactory {
        @Override
        public Destination createDestination(StreamEntry stream) {
            String name = spec.resolveQualifiedName(stream, catalogSpec);
            String location = catalog.getTableLocation(name);
            StorageDirectory directory = storage.findDirectory(location)
                    .orElseThrow(() -> new Failure.Misconfigured(
                            ErrorCode.CATALOG_LOCATION_MISMATCH,
                            "%s is at %s, which the Connection in spec.destination.connectionRef does not reach"
                                    .formatted(name, location.replaceFirst("\\?.*", ""))));
            return new DeltaDestination(
                    openLocation(storage, directory),
                    List.of(),
                    new DeltaDestination.IfMissing.Fail("%s says that %s is there"
                            .formatted(catalogSpec.resolveType().getDisplayName(), name)),
                    new ReaderVersionPolicy(spec.maxReaderVersion()),
                    workerContext);
        }
    }
}
