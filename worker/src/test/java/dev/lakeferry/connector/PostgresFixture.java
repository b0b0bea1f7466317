package dev.lakeferry.connector;

import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import java.sql.Connection;

/** A PostgreSQL database as a destination. */
public record PostgresFixture(Postgres server, String database) implements DestinationFixture {
    /** Creates a new database on the shared server. */
    public static PostgresFixture create() {
        Postgres server = Postgres.getShared();
        return new PostgresFixture(server, server.createUniqueDatabase());
    }

    @Override
    public String getConnectionManifest() {
        return Manifests.formatPostgresConnection("target", server, database);
    }

    @Override
    public Connection connect() {
        return server.connect(database);
    }
}
