package dev.lakeferry.connector.local;

import dev.lakeferry.common.path.StorageDirectory;
import dev.lakeferry.connector.ConnectionContext;
import dev.lakeferry.connector.VolumePath;
import dev.lakeferry.connector.storage.StorageConnector;
import dev.lakeferry.connector.storage.StorageHandler;
import dev.lakeferry.io.context.TaskExecutor;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.local.LocalStore;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One directory, which has no containers. */
final class LocalConnector extends StorageConnector {
    private static final Pattern LOCATION = Pattern.compile("(?:file:/*)?(/.*)");

    private final ConnectionContext connection;
    private final TaskExecutor executor;

    LocalConnector(ConnectionContext connection, List<StorageHandler> handlers, TaskExecutor executor) {
        super(connection.spec(), handlers);
        this.connection = connection;
        this.executor = executor;
    }

    @Override
    public LocalStore openStore(String container) {
        VolumePath volume = connection.resolveVolume();
        return new LocalStore(volume.path(), volume.name(), volume.boundary(), executor);
    }

    @Override
    public ObjectStore openOrCreateStore(String container) {
        return openStore(container).createRootDirectory();
    }

    @Override
    public Optional<StorageDirectory> findDirectory(String location) {
        Matcher matcher = LOCATION.matcher(location);
        if (!matcher.matches()) {
            return Optional.empty();
        }
        Path root = connection.resolveVolume().path();
        Path path = VolumePath.resolveRealPath(Path.of(decodePath(matcher.group(1))));
        return path.startsWith(root)
                ? Optional.of(new StorageDirectory("", path.equals(root) ? "" : root.relativize(path) + "/"))
                : Optional.empty();
    }
}
