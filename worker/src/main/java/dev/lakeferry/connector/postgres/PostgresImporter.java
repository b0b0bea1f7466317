package dev.lakeferry.connector.postgres;

import dev.lakeferry.api.connection.ConnectionType;
import dev.lakeferry.common.auth.PostgresUri;
import dev.lakeferry.connector.ConnectionImporter;
import dev.lakeferry.connector.ImportedConnection;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.lang3.math.NumberUtils;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Imports the PostgreSQL connections of ingestr and Bruin. */
final class PostgresImporter implements ConnectionImporter {
    private static final Map<String, String> LIBPQ_NAMES_BY_BRUIN_NAME =
            Map.of("username", "user", "database", "dbname", "ssl_mode", "sslmode");

    @Override
    public List<String> getUriSchemes() {
        return List.of("postgresql", "postgres");
    }

    @Override
    public String getUriExample() {
        return "postgresql://user:password@host/database";
    }

    @Override
    public ImportedConnection importUri(String name, ConnectionUri uri, Role role) {
        return importParameters(
                name, PostgresUri.parse("postgresql://" + uri.address()).getComponents());
    }

    @Override
    public Optional<String> getBruinPlatform() {
        return Optional.of("postgres");
    }

    @Override
    public ImportedConnection importBruinConnection(String name, Map<String, String> fields, Path configFile) {
        Map<String, String> parameters = new HashMap<>();
        fields.forEach((field, value) -> parameters.put(LIBPQ_NAMES_BY_BRUIN_NAME.getOrDefault(field, field), value));
        return importParameters(name, parameters);
    }

    @Override
    public Optional<ImportedConnection> createPlaceholder(String name) {
        return Optional.of(new ImportedConnection(
                name, ConnectionType.POSTGRES, JsonNodeFactory.instance.objectNode(), Map.of("uri", ""), Map.of()));
    }

    /** Creates a PostgreSQL Connection from {@code parameters}, which has libpq parameter names. */
    private static ImportedConnection importParameters(String name, Map<String, String> parameters) {
        ObjectNode postgres = JsonNodeFactory.instance.objectNode();
        Map<String, String> secretData = new TreeMap<>();
        new TreeMap<>(parameters).forEach((key, value) -> {
            switch (key) {
                case "host" -> postgres.put("host", value);
                case "port" -> postgres.put("port", NumberUtils.toInt(value));
                case "dbname" -> postgres.put("database", value);
                case "sslmode" -> postgres.put("sslMode", value.equals("allow") ? "prefer" : value);
                case "user" -> secretData.put("username", value);
                case "password" -> secretData.put(key, value);
                default -> {}
            }
        });
        return new ImportedConnection(name, ConnectionType.POSTGRES, postgres, secretData, Map.of());
    }
}
