package dev.lakeferry.connector.file.destination;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.lakeferry.common.Digests;
import dev.lakeferry.common.path.FileNameTemplate;
import dev.lakeferry.io.storage.ObjectStore;
import java.net.URLEncoder;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Where and how a Sync writes its files.
 *
 * @param prefix empty, or ends with a slash
 */
public record OutputDirectory(
        ObjectStore store, String prefix, FileNameTemplate layout, OutputFormat format, long targetSize) {
    /**
     * Returns the commit log directory of {@code table}. Dots in its namespace and name are escaped, so no two tables
     * share a directory.
     */
    String getCommitLogDirectory(FileNameTemplate.TableInfo table) {
        String name = Stream.of(table.namespace(), table.name())
                .filter(Objects::nonNull)
                .map(part -> URLEncoder.encode(part, UTF_8).replace(".", "%2E").replace("*", "%2A"))
                .collect(joining("."));
        return prefix + "_lakeferry/"
                + (name.length() <= 200 ? name : name.substring(0, 160) + "-" + Digests.computeHexDigest(name, 32))
                + "/";
    }
}
