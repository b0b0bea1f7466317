package dev.lakeferry.model;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A PostgreSQL table that is read with a cursor. */
final class PostgresTableSource implements ModelSource {
    private final Random random;
    private final ModelDatabase database;
    private final String schema;
    private final List<SourceItem> batches = new ArrayList<>();
    private String table;
    private boolean usesHostName;
    private boolean usesQuery;
    private boolean hasUsedQuery;

    PostgresTableSource(Random random, ModelDatabase database, String schema, String table) throws SQLException {
        this.random = random;
        this.database = database;
        this.schema = schema;
        this.table = table;
        database.execute("CREATE TABLE %s.%s (id bigint, code text)".formatted(schema, table));
    }

    @Override
    public String getConnectionManifest() {
        return database.getConnectionManifest("source", usesHostName);
    }

    @Override
    public String getStreamFields() {
        return (usesQuery ? "query: {sql: 'SELECT * FROM %s.%s'}" : "table: {schema: %s, name: %s}")
                        .formatted(schema, table)
                + ", cursor: {column: id}";
    }

    @Override
    public List<SourceItem> getSelectedItems() {
        return batches;
    }

    @Override
    public boolean provesIdentity(List<SourceItem> loadedItems) {
        return !hasUsedQuery;
    }

    @Override
    public void addItem(List<SourceItem.Row> rows) throws SQLException {
        database.execute("INSERT INTO %s.%s VALUES %s"
                .formatted(
                        schema,
                        table,
                        rows.stream()
                                .map(row -> "(%d, nullif('%s', ''))".formatted(row.id(), row.code()))
                                .collect(joining(", "))));
        batches.add(new SourceItem("batch " + batches.size(), rows, false));
    }

    @Override
    public String changeAddress() throws SQLException {
        switch (random.nextInt(3)) {
            case 0 -> usesHostName = !usesHostName;
            case 1 -> {
                usesQuery = !usesQuery;
                hasUsedQuery = true;
            }
            default -> {
                database.execute("ALTER TABLE %s.%s RENAME TO %2$s_x".formatted(schema, table));
                table += "_x";
            }
        }
        return "read %s %s".formatted(usesHostName ? "localhost" : "127.0.0.1", getStreamFields());
    }
}
