package dev.lakeferry.connector.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.api.LocalReference;
import dev.lakeferry.api.connection.ConnectionSpec;
import dev.lakeferry.api.stream.StreamSpec;
import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.common.path.StorageDirectory;
import dev.lakeferry.connector.Connector;
import dev.lakeferry.connector.DestinationFactory;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.protocol.RunPlan;
import dev.lakeferry.spi.source.Source;
import java.net.URLDecoder;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;

/** A connector for an object store. It opens containers, and leaves their contents to the {@link StorageHandler}s. */
public abstract class StorageConnector implements Connector {
    private final ConnectionSpec spec;
    private final List<StorageHandler> handlers;

    protected StorageConnector(ConnectionSpec spec, List<StorageHandler> handlers) {
        this.spec = spec;
        this.handlers = handlers;
    }

    public final ConnectionSpec getSpec() {
        return spec;
    }

    /** Opens {@code container}, which is empty for a store that has no containers. */
    public abstract ObjectStore openStore(String container);

    /** Opens {@code container}, and creates it if it is missing. */
    public abstract ObjectStore openOrCreateStore(String container);

    /** Returns the directory that the URI {@code location} denotes, or empty if it is outside this store. */
    public abstract Optional<StorageDirectory> findDirectory(String location);

    /** Returns the path in {@code container} of the object that {@code uri} denotes, or empty if it is elsewhere. */
    public final Optional<String> findObjectPath(String container, String uri) {
        return findDirectory(uri)
                .filter(directory -> directory.container().equals(container))
                .map(directory -> StringUtils.chop(directory.prefix()));
    }

    @Override
    public final Source createSource(StreamSpec stream, SyncSpec.Mode mode) {
        return selectHandler(handler -> handler.createSource(stream, this));
    }

    @Override
    public final DestinationFactory openDestinations(RunPlan plan, Function<LocalReference, Connector> connectors) {
        return selectHandler(handler -> handler.openDestinations(plan, this, connectors));
    }

    private <T> T selectHandler(Function<StorageHandler, Optional<T>> operation) {
        for (StorageHandler handler : handlers) {
            Optional<T> result = operation.apply(handler);
            if (result.isPresent()) {
                return result.get();
            }
        }
        throw new IllegalStateException("No StorageHandler is registered for the spec");
    }

    /** Decodes the percent escapes in the path of a URI. A plus sign, and a percent sign that starts no escape, are literal. */
    protected static String decodePath(String path) {
        return URLDecoder.decode(path.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
    }
}
