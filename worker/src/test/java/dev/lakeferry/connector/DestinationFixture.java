package dev.lakeferry.connector;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** An empty destination that a contract test loads into and then inspects with SQL. */
public interface DestinationFixture {
    /** Returns the manifest of the destination's Connection, which is named {@code target}. */
    String getConnectionManifest();

    /** Rewrites {@code manifests}, whose Syncs have a {@code table} destination, for this kind of destination. */
    default String adaptManifests(String manifests) {
        return manifests;
    }

    /** Opens a connection that can query the loaded tables. The caller closes it. */
    Connection connect() throws SQLException;

    /** Runs a statement that changes the destination. */
    default void execute(String sql) throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
