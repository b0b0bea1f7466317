package dev.lakeferry.connector.postgres;

import static dev.lakeferry.connector.jdbc.dialect.SqlSyntax.STANDARD;

import dev.lakeferry.connector.jdbc.SqlExecutor;
import dev.lakeferry.connector.jdbc.dialect.TableName;
import dev.lakeferry.spi.ledger.TableIdentity;
import dev.lakeferry.spi.source.SourceTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** Reads the identifiers of a database and its tables, which do not depend on the address or on any name. */
final class PostgresIdentity {
    private static final String SERVER = """
            SELECT oid::text, extract(epoch FROM pg_postmaster_start_time())::text, pg_is_in_recovery(),
                has_function_privilege(to_regprocedure('pg_catalog.pg_control_system()')::oid, 'EXECUTE'),
                to_regclass(?)::oid::text
            FROM pg_catalog.pg_database WHERE datname = current_database()""";

    /** Planning a statement locks every table that it reads. Object ids below 16384 belong to the system. */
    private static final String LOCKED_TABLES = """
            SELECT DISTINCT c.oid::text FROM pg_catalog.pg_locks l JOIN pg_catalog.pg_class c ON c.oid = l.relation
            WHERE l.pid = pg_backend_pid() AND c.relkind IN ('r', 'p') AND NOT c.relispartition AND c.oid >= 16384""";

    private record Server(
            String databaseOid,
            String startTime,
            boolean isStandby,
            boolean showsSystemId,
            @Nullable String tableId) {}

    private PostgresIdentity() {}

    /** The open transaction must have planned a read of the source. {@code table} is a name as SQL accepts it. */
    static SourceTable identifySource(SqlExecutor sql, TableIdentity byName, @Nullable String table)
            throws SQLException {
        List<String> lockedTables = sql.query(LOCKED_TABLES, row -> row.getString(1));
        Server server = readServer(sql, table);
        return new SourceTable(
                createIdentity(sql, server, byName),
                lockedTables.size() == 1 ? lockedTables.getFirst() : null,
                server.isStandby);
    }

    /**
     * Returns whether {@code tableId} in the database of {@code source} is {@code table} or its replica. A restored clone
     * has the same identifiers, but it is another running server and is no standby.
     */
    static boolean isSameTable(SqlExecutor sql, TableName table, SourceTable source, String tableId)
            throws SQLException {
        Server server = readServer(sql, STANDARD.quoteTable(table));
        if (!tableId.equals(server.tableId)) {
            return false;
        }
        TableIdentity own = createIdentity(sql, server, TableIdentity.ofLocation(table.toString()));
        return own.hasSameInstance(source.identity())
                || (source.isStandby()
                        && own.databaseId() != null
                        && Objects.equals(own.databaseId(), source.identity().databaseId())
                        && sql.hasRows("SELECT 1 FROM pg_catalog.pg_stat_replication"));
    }

    /** Returns null if the role may not read the system identifier. */
    static @Nullable String findDatabaseId(SqlExecutor sql) throws SQLException {
        return findDatabaseId(sql, readServer(sql, null));
    }

    static Optional<TableName> findTable(SqlExecutor sql, String tableId) throws SQLException {
        return sql
                .query("""
                SELECT n.nspname, c.relname FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
                WHERE c.oid = CAST(? AS oid) AND c.relkind IN ('r', 'p')""", row -> new TableName(row.getString(1), row.getString(2)), NumberUtils.toLong(tableId))
                .stream()
                .findFirst();
    }

    static List<String> findStateSchemas(SqlExecutor sql) throws SQLException {
        return sql.query("""
                SELECT n.nspname FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
                WHERE c.relname = '_lakeferry_state' AND has_schema_privilege(n.oid, 'USAGE')
                    AND has_table_privilege(c.oid, 'SELECT') AND has_table_privilege(c.oid, 'UPDATE')
                ORDER BY 1""", row -> row.getString(1));
    }

    private static Server readServer(SqlExecutor sql, @Nullable String table) throws SQLException {
        return sql.query(
                        SERVER,
                        row -> new Server(
                                row.getString(1),
                                row.getString(2),
                                row.getBoolean(3),
                                row.getBoolean(4),
                                row.getString(5)),
                        new @Nullable Object[] {table})
                .getFirst();
    }

    private static TableIdentity createIdentity(SqlExecutor sql, Server server, TableIdentity byName)
            throws SQLException {
        return new TableIdentity(
                byName.location(),
                byName.queryDigest(),
                findDatabaseId(sql, server),
                server.tableId,
                server.startTime + "/" + server.databaseOid);
    }

    private static @Nullable String findDatabaseId(SqlExecutor sql, Server server) throws SQLException {
        if (!server.showsSystemId) {
            return null;
        }
        String systemId = sql.query(
                        "SELECT system_identifier::text FROM pg_catalog.pg_control_system()", row -> row.getString(1))
                .getFirst();
        return systemId + "/" + server.databaseOid;
    }
}
