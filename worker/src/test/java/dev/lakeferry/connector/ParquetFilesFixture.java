package dev.lakeferry.connector;

import dev.lakeferry.testkit.Manifests;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** Parquet files under {@code outputPath} in the local directory {@code root}, as a destination. */
public record ParquetFilesFixture(Path root, String outputPath) implements DestinationFixture {
    @Override
    public String getConnectionManifest() {
        return Manifests.formatLocalConnection("target", root);
    }

    @Override
    public String adaptManifests(String manifests) {
        return manifests.replace("table: {}", "files: {path: %s}".formatted(outputPath));
    }

    /** Returns a DuckDB connection whose view {@code t} has the rows of all files. */
    @Override
    public Connection connect() throws SQLException {
        Connection connection = DuckDbFixture.openDatabase("");
        try (Statement statement = connection.createStatement()) {
            statement.execute("CREATE VIEW t AS FROM read_parquet('%s/*/*.parquet', union_by_name = true)"
                    .formatted(root.resolve(outputPath)));
        }
        return connection;
    }

    @Override
    public void execute(String sql) {
        throw new UnsupportedOperationException("SQL cannot change the files of a destination: " + sql);
    }
}
