package dev.lakeferry.connector.duckdb;

import dev.lakeferry.api.connection.ConnectionType;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.connector.ConnectionImporter;
import dev.lakeferry.connector.ImportedConnection;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Imports the DuckDB connections of ingestr and Bruin. */
final class DuckDbImporter implements ConnectionImporter {
    @Override
    public List<String> getUriSchemes() {
        return List.of("duckdb");
    }

    @Override
    public String getUriExample() {
        return "duckdb:///FILE";
    }

    @Override
    public ImportedConnection importUri(String name, ConnectionUri uri, Role role) {
        if (uri.address().contains("?") || uri.address().contains(":memory:")) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_CONNECTION_URI, "a DuckDB URI is only a file's path, with no parameters");
        }
        // As in SQLAlchemy, three slashes start a relative path, and four an absolute one.
        return ImportedConnection.forVolume(
                name, ConnectionType.DUCKDB, Path.of(uri.address().replaceFirst("^/", "")), Map.of());
    }

    @Override
    public Optional<String> getBruinPlatform() {
        return Optional.of("duckdb");
    }

    @Override
    public ImportedConnection importBruinConnection(String name, Map<String, String> fields, Path configFile) {
        return ImportedConnection.forVolume(
                name, ConnectionType.DUCKDB, configFile.resolveSibling(fields.getOrDefault("path", "")), Map.of());
    }
}
