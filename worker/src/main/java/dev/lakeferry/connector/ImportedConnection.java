package dev.lakeferry.connector;

import dev.lakeferry.api.connection.ConnectionType;
import java.nio.file.Path;
import java.util.Map;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * A Connection imported from the URI or configuration of another tool.
 *
 * @param settings the value of the field of {@code type} in the Connection's spec
 * @param fileOptions the options to set in the {@code files} section of a Stream or a destination
 */
public record ImportedConnection(
        String name,
        ConnectionType type,
        ObjectNode settings,
        Map<String, String> secretData,
        Map<String, String> fileOptions) {
    /** Creates a Connection whose store is the file or directory {@code path}. */
    public static ImportedConnection forVolume(
            String name, ConnectionType type, Path path, Map<String, String> fileOptions) {
        ObjectNode settings = JsonNodeFactory.instance
                .objectNode()
                .put("path", path.toAbsolutePath().normalize().toString());
        return new ImportedConnection(name, type, settings, Map.of(), fileOptions);
    }

    public boolean storesFiles() {
        return type.getCategory() == ConnectionType.Category.FILE_STORE;
    }

    /** Returns only the name, because the other components have credentials. */
    @Override
    public String toString() {
        return name;
    }
}
