package dev.lakeferry.connector.azure;

import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.api.connection.ConnectionSpec;
import dev.lakeferry.common.path.StorageDirectory;
import dev.lakeferry.connector.storage.StorageConnector;
import dev.lakeferry.connector.storage.StorageHandler;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.azure.AzureStorage;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** The containers of one storage account. */
final class AzureConnector extends StorageConnector {
    private static final Pattern HADOOP_URI =
            Pattern.compile("(?i)(?:abfss?|wasbs?)://(?<container>[^@/]+)@(?<account>[^./]+)[^/]*(?:/(?<path>.*))?");
    private static final Pattern HTTP_URI = Pattern.compile(
            "(?i)https?://(?<account>[^./@]+)\\.(?:[^/@]+\\.)?(?:blob|dfs)\\.[^/@]+/(?<container>[^/?]+)(?:/(?<path>[^?]*))?(?:\\?.*)?");

    private final String accountName;
    private final AzureStorage storage;

    AzureConnector(ConnectionSpec spec, List<StorageHandler> handlers, String accountName, AzureStorage storage) {
        super(spec, handlers);
        this.accountName = accountName;
        this.storage = storage;
    }

    @Override
    public ObjectStore openStore(String container) {
        return storage.openContainer(container);
    }

    @Override
    public ObjectStore openOrCreateStore(String container) {
        return storage.openOrCreateContainer(container);
    }

    @Override
    public Optional<StorageDirectory> findDirectory(String location) {
        Matcher matcher = (HTTP_URI.matcher(location).matches() ? HTTP_URI : HADOOP_URI).matcher(location);
        if (!matcher.matches() || !matcher.group("account").equalsIgnoreCase(accountName)) {
            return Optional.empty();
        }
        String path = StringUtils.strip(decodePath(requireNonNullElse(matcher.group("path"), "")), "/");
        if (path.isEmpty()) {
            return Optional.of(new StorageDirectory(matcher.group("container"), ""));
        }
        StorageDirectory.validatePath(path);
        return Optional.of(new StorageDirectory(matcher.group("container"), path + "/"));
    }
}
