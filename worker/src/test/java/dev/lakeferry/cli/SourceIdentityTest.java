package dev.lakeferry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.PgBouncer;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Source tables and queries are identified by their object ids. The destination is the PostgreSQL table {@code t}. */
@IntegrationTest
class SourceIdentityTest {
    private static final String ORDERS = "table: {name: orders}, cursor: {column: id}";
    private static final String CREATE_ORDERS =
            "CREATE TABLE orders (id bigint PRIMARY KEY, v text); INSERT INTO orders VALUES (1, 'a'), (2, 'b')";

    private final Postgres postgres = Postgres.getShared();
    private final String source = postgres.createUniqueDatabase();
    private final String target = postgres.createUniqueDatabase();
    private final String byAddress = Manifests.formatPostgresConnection("source", postgres, source);
    private final String byHostName = byAddress.replace("127.0.0.1", "localhost");

    @TempDir
    Path directory;

    @BeforeEach
    void createSource() {
        postgres.execute(source, CREATE_ORDERS);
    }

    private CliResult runManifests(String manifests, String... arguments) {
        Path file = new TestDirectory(directory)
                .write("manifests.yaml", Manifests.formatPostgresConnection("target", postgres, target) + manifests);
        return CliResult.run(Stream.concat(Stream.of("run", "-f", file, "-o", "json"), Stream.of(arguments))
                .toArray());
    }

    private CliResult runSync(
            String name, String connection, String streamFields, String syncFields, String... arguments) {
        return runManifests(
                connection
                        + Manifests.formatStream(name, "source", streamFields)
                        + ProvenanceContract.createSync(name, syncFields, name),
                arguments);
    }

    private static String selectWhere(String condition) {
        return "query: {sql: 'SELECT id, v FROM orders WHERE %s'}, cursor: {column: id}".formatted(condition);
    }

    private List<String> readIds() {
        return postgres.query(target, "SELECT id FROM t ORDER BY id").stream()
                .map(List::getFirst)
                .toList();
    }

    /** Rewrites the state as format version 1 has it, without provenance and with bare ids. */
    private void downgradeState() {
        postgres.execute(target, """
                UPDATE _lakeferry_state SET format_version = 1, inferred_columns = '[]',
                    served = (served::jsonb - 'provenance')::text, table_identity = split_part(table_identity, '@', 1);
                UPDATE _lakeferry_files SET run_id = split_part(run_id, '/', 3)""");
    }

    @Test
    void continuesUnderAnotherAddressOrName() {
        runSync("s", byAddress, ORDERS, "").assertSucceeded();

        postgres.execute(source, "INSERT INTO orders VALUES (3, 'c')");
        runSync("s", byHostName, ORDERS, "").assertSucceeded();
        postgres.execute(source, "ALTER TABLE orders RENAME TO sales; INSERT INTO sales VALUES (4, 'd')");
        runSync("renamed", byAddress, ORDERS.replace("orders", "sales"), "").assertSucceeded();
        CliResult query = runSync("renamed", byHostName, "query: {sql: SELECT * FROM sales}, cursor: {column: id}", "");

        assertThat(query.assertSucceeded().cursor().value()).isEqualTo("4");
        assertThat(readIds()).containsExactly("1", "2", "3", "4");
        runSync("renamed", byHostName, ORDERS.replace("orders", "sales"), "", "--full-refresh")
                .assertSucceeded();
    }

    @Test
    void continuesThroughPgBouncer() {
        runSync("s", byAddress, ORDERS, "").assertSucceeded();
        postgres.execute(source, "INSERT INTO orders VALUES (3, 'c')");

        try (PgBouncer pooler = PgBouncer.start(postgres)) {
            runSync("s", Manifests.formatPostgresConnection("source", postgres, source, pooler.getPort()), ORDERS, "")
                    .assertSucceeded();
        }

        assertThat(readIds()).containsExactly("1", "2", "3");
    }

    @Test
    void continuesWithoutAccessToTheSystemIdentifier() {
        postgres.execute(source, """
                REVOKE EXECUTE ON FUNCTION pg_control_system() FROM PUBLIC;
                CREATE ROLE %s_reader LOGIN PASSWORD '%s'; GRANT SELECT ON orders TO %1$s_reader""".formatted(source, postgres.getPassword()));
        String restricted =
                byAddress.replace("username: " + postgres.getUsername(), "username: %s_reader".formatted(source));

        runSync("s", restricted, ORDERS, "").assertSucceeded();
        runSync("s", restricted.replace("127.0.0.1", "localhost"), ORDERS, "").assertSucceeded();

        assertThat(readIds()).containsExactly("1", "2");
    }

    @Test
    void continuesInAnotherContainer() {
        Azurite azurite = Azurite.getShared();
        for (int copy = 0; copy < 2; copy++) {
            String container = azurite.createContainer();
            azurite.upload(container, "orders/a.csv", "id\n1\n".getBytes(UTF_8));
            runSync(
                            "s",
                            Manifests.formatAzureConnection("source", azurite),
                            "files: {path: '%s/**'}".formatted(container),
                            "")
                    .assertSucceeded();
        }

        assertThat(readIds()).containsExactly("1");
    }

    @Test
    void appliesOnSourceChangeToAnEditedQuery() {
        runSync("s", byAddress, ORDERS, "").assertSucceeded();
        postgres.execute(source, "INSERT INTO orders VALUES (3, 'c')");

        runSync("s", byAddress, selectWhere("id > 0"), "")
                .assertFailed(2, ErrorCode.SOURCE_CHANGED, "onSourceChange", "public.orders");
        runSync("s", byAddress, selectWhere("id > 0"), "onSourceChange: KeepProgress")
                .assertSucceeded();
        runSync("s", byAddress, selectWhere("id > 0"), "onSourceChange: LoadAsNew")
                .assertSucceeded();
        runSync("s", byAddress, selectWhere("id > 1"), "").assertFailed(2, ErrorCode.SOURCE_CHANGED, "onSourceChange");

        assertThat(readIds()).containsExactly("1", "2", "3");
    }

    @Test
    void stopsAtAnotherDatabaseWithTheSameAddress() {
        runSync("s", byAddress, ORDERS, "").assertSucceeded();
        postgres.execute(target, "DROP DATABASE %s WITH (FORCE)".formatted(source));
        postgres.createDatabase(source);
        postgres.execute(source, CREATE_ORDERS);

        runSync("s", byAddress, ORDERS, "")
                .assertFailed(2, ErrorCode.SOURCE_CHANGED, "another database at that address", "onSourceChange");
        runSync("s", byAddress, ORDERS, "onSourceChange: LoadAsNew").assertSucceeded();
        runSync("s", byAddress, ORDERS, "onSourceChange: LoadAsNew").assertSucceeded();

        assertThat(readIds()).containsExactly("1", "1", "2", "2");
    }

    @Test
    void continuesInARebuiltTable() {
        runSync("s", byAddress, ORDERS, "").assertSucceeded();
        postgres.execute(source, "DROP TABLE orders; " + CREATE_ORDERS + ", (3, 'c')");

        assertThat(runSync("s", byAddress, ORDERS, "").assertSucceeded().warnings())
                .anyMatch(text -> text.contains("was created again"));
        assertThat(readIds()).containsExactly("1", "2", "3");
    }

    @Test
    void keepsACursorForEachQuery() {
        String manifests = byAddress
                + Manifests.formatStream("even", "source", selectWhere("id % 2 = 0"))
                + Manifests.formatStream("odd", "source", selectWhere("id % 2 = 1"))
                + ProvenanceContract.createSync("s", "", "even", "odd");
        runManifests(manifests).assertSucceeded();
        runManifests(manifests, "--full-refresh").assertSucceeded();

        postgres.execute(source, "INSERT INTO orders VALUES (3, 'c'), (4, 'd')");
        runManifests(manifests).assertSucceeded();

        assertThat(readIds()).containsExactly("1", "2", "3", "4");
    }

    @Test
    void appliesOnSourceChangeToAMovedDuckDbFile() throws Exception {
        DuckDbFiles.queryDatabase(directory.resolve("old.duckdb"), CREATE_ORDERS);
        runSync("s", Manifests.formatResource("Connection", "source", "duckdb: {path: old.duckdb}"), ORDERS, "")
                .assertSucceeded();
        Files.move(directory.resolve("old.duckdb"), directory.resolve("new.duckdb"));
        String moved = Manifests.formatResource("Connection", "source", "duckdb: {path: new.duckdb}");

        runSync("s", moved, ORDERS, "").assertFailed(2, ErrorCode.SOURCE_CHANGED, "old.duckdb", "onSourceChange");
        runSync("s", moved, ORDERS, "onSourceChange: KeepProgress").assertSucceeded();
        runSync("s", moved, ORDERS, "").assertSucceeded();

        assertThat(readIds()).containsExactly("1", "2");
    }

    @Test
    void failsAFirstReadWhoseRowsAreAllBad() {
        runSync("s", byAddress, ORDERS + ", columns: [{name: v, type: int32}]", "onBadRecord: Skip")
                .assertFailed(3, ErrorCode.ALL_RECORDS_REJECTED, "every record is bad");
        runSync("s", byAddress, ORDERS, "onBadRecord: Skip").assertSucceeded();

        assertThat(readIds()).containsExactly("1", "2");
    }

    @Test
    void recordsTheSourceOfAVersion1LedgerInAnIdleRun() {
        runSync("s", byAddress, ORDERS, "").assertSucceeded();
        downgradeState();

        runSync("s", byHostName, ORDERS, "").assertFailed(2, ErrorCode.SOURCE_CHANGED, "onSourceChange");
        runSync("s", byAddress, ORDERS, "").assertSucceeded();
        runSync("s", byHostName, ORDERS, "").assertSucceeded();

        assertThat(readIds()).containsExactly("1", "2");
    }

    @Test
    void retriesAFileThatVersion1RecordedWithoutRows() {
        String connection = Manifests.formatLocalConnection("source", directory.resolve("in"));
        new TestDirectory(directory).write("in/a.csv", "id\n7\n");
        runSync("s", connection, ProvenanceContract.ALL_CSV, "").assertSucceeded();
        downgradeState();
        postgres.execute(target, "DELETE FROM t; UPDATE _lakeferry_files SET row_count = 0");

        runSync("s", connection, ProvenanceContract.ALL_CSV, "").assertSucceeded();
        runSync("s", connection, ProvenanceContract.ALL_CSV, "").assertSucceeded();
        assertThat(readIds()).containsExactly("7");
    }

    @Test
    void protectsAndFollowsVersion1State() {
        new TestDirectory(directory).write("old/a.csv", "id\n7\n");
        new TestDirectory(directory).write("new/a.csv", "id\n7\n");
        runSync("tables", byAddress, ORDERS, "").assertSucceeded();
        runSync(
                        "files",
                        Manifests.formatLocalConnection("source", directory.resolve("old")),
                        ProvenanceContract.ALL_CSV,
                        "")
                .assertSucceeded();
        downgradeState();
        postgres.execute(
                target,
                "UPDATE _lakeferry_state SET table_name = 'r'; UPDATE _lakeferry_files SET table_name = 'r', file_key = gen_random_uuid()");

        runSync("tables", byAddress, ORDERS, "", "--full-refresh")
                .assertFailed(2, ErrorCode.SHARED_TABLE, "Sync 'files'", "replaceSharedTable");
        runSync(
                        "files",
                        Manifests.formatLocalConnection("source", directory.resolve("new")),
                        ProvenanceContract.ALL_CSV,
                        "")
                .assertSucceeded();
        runSync("tables", byAddress, ORDERS, "").assertSucceeded();

        assertThat(readIds()).containsExactly("1", "2", "7");
    }

    @Test
    void stopsWhenTheSourceIsTheDestination() {
        postgres.execute(target, "CREATE TABLE t (id bigint, v text); INSERT INTO t VALUES (1, 'kept')");
        String own =
                Manifests.formatPostgresConnection("source", postgres, target).replace("127.0.0.1", "localhost");

        for (String stream : List.of(
                "table: {name: t}, undeclaredColumns: Ignore, columns: [{name: id}]",
                "query: {sql: SELECT id FROM t}")) {
            runSync("s", own, stream, "mode: Replace")
                    .assertFailed(2, ErrorCode.SOURCE_IS_DESTINATION, "is both the source and the destination");
        }

        assertThat(postgres.query(target, "SELECT v FROM t")).containsExactly(List.of("kept"));
    }

    @Test
    void distinguishesACloneFromAStandby() {
        try (Postgres primary = Postgres.start()) {
            String database = primary.createUniqueDatabase();
            primary.execute(database, "CREATE TABLE t (id bigint); INSERT INTO t VALUES (1)");
            try (Postgres copy = primary.startStandby()) {
                String manifests = Manifests.formatPostgresConnection("source", copy, database)
                        + Manifests.formatPostgresConnection("primary", primary, database)
                        + Manifests.formatStream("t", "source", "table: {name: t}")
                        + Manifests.formatSync("t", "primary", "").replace("Append", "Replace");
                runManifests(manifests)
                        .assertFailed(2, ErrorCode.SOURCE_IS_DESTINATION, "is both the source and the destination");

                copy.query(database, "SELECT pg_promote()");
                assertThat(runManifests(manifests).assertSucceeded().rowsWritten())
                        .isEqualTo(1);
            }
        }
    }

    @Test
    void keepsSeparateCursorsForADatabaseAndItsClone() {
        try (Postgres origin = Postgres.start()) {
            String database = origin.createUniqueDatabase();
            origin.execute(database, "CREATE TABLE orders (id bigint PRIMARY KEY)");
            try (Postgres clone = origin.startStandby()) {
                clone.query(database, "SELECT pg_promote()");
                origin.execute(database, "INSERT INTO orders VALUES (1)");
                clone.execute(database, "INSERT INTO orders VALUES (0), (2)");
                runSync("orders", Manifests.formatPostgresConnection("source", origin, database), ORDERS, "")
                        .assertSucceeded();
                String stream = Manifests.formatPostgresConnection("source", clone, database)
                        + Manifests.formatStream("orders", "source", ORDERS);

                runManifests(stream + ProvenanceContract.createSync("us", "", "orders"))
                        .assertFailed(2, ErrorCode.SOURCE_CHANGED, "onSourceChange");
                runManifests(stream + ProvenanceContract.createSync("us", "onSourceChange: LoadAsNew", "orders"))
                        .assertSucceeded();
            }
        }
        assertThat(readIds()).containsExactly("0", "1", "2");
    }

    @Test
    void stopsWhenASecondSyncSelectsOtherColumnsOfAVersion1Entry() {
        String columns = ORDERS + ", undeclaredColumns: Ignore, columns: [{name: %s}, {name: id}]";
        postgres.execute(source, "ALTER TABLE orders ADD w text");
        runSync("first", byAddress, columns.formatted("v"), "").assertSucceeded();
        downgradeState();
        runSync("first", byAddress, columns.formatted("v"), "").assertSucceeded();

        runSync("second", byAddress, columns.formatted("w"), "")
                .assertFailed(2, ErrorCode.CONFLICTING_STREAMS, "select different columns");
    }

    private String formatUri(String database) {
        return "postgresql://%s:%s@127.0.0.1:%d/%s"
                .formatted(postgres.getUsername(), postgres.getPassword(), postgres.getPort(), database);
    }

    private CliResult ingestIntoTable(String uri, String table, String incrementalFlag) {
        return CliResult.run(
                "ingest",
                "--source-uri",
                uri,
                "--source-table",
                table,
                "--dest-uri",
                formatUri(target),
                "--dest-table",
                "public.t",
                "--incremental-strategy",
                "append",
                incrementalFlag,
                "-o",
                "json");
    }

    /** Writes a file with one row, and ingests the top-level directory that contains it. */
    private CliResult ingestNewFile(String path, int id) {
        new TestDirectory(directory).write(path, "id\n%d\n".formatted(id));
        return ingestIntoTable(
                "csv://" + directory.resolve(Path.of(path).getName(0)), "**/*.csv", "--filesystem-incremental");
    }

    @Test
    void ingestLoadsSeveralDirectoriesIntoOneTable() {
        ingestNewFile("jan/a.csv", 1).assertSucceeded();
        downgradeState();
        ingestNewFile("feb/b.csv", 2).assertSucceeded();
        ingestNewFile("mar/c.csv", 3).assertSucceeded();

        assertThat(ingestNewFile("moved/b.csv", 2).assertSucceeded().filesSkipped())
                .isEqualTo(1);
        ingestNewFile("reorganized/nested/a.csv", 1).assertFailed(2, ErrorCode.SOURCE_CHANGED, "--on-source-change");
        ingestNewFile("edited/b.csv", 22).assertFailed(2, ErrorCode.SOURCE_CHANGED, "--on-source-change");
        assertThat(readIds()).containsExactly("1", "2", "3");
    }

    @Test
    void ingestLoadsSeveralTablesIntoOneTable() {
        postgres.execute(source, "CREATE SCHEMA us; CREATE TABLE us.orders AS SELECT 0::bigint AS id, 'z' AS v");
        String uri = formatUri(source);
        for (String table : List.of("public.orders", "us.orders", "public.orders", "us.orders")) {
            ingestIntoTable(uri, table, "--incremental-key=id").assertSucceeded();
        }
        postgres.execute(source, "DROP TABLE orders; " + CREATE_ORDERS);

        ingestIntoTable(uri.replace("127.0.0.1", "localhost"), "public.orders", "--incremental-key=id")
                .assertFailed(2, ErrorCode.SOURCE_CHANGED, "--on-source-change");
        assertThat(readIds()).containsExactly("0", "1", "2");
    }

    private CliResult ingestIntoDirectory(String table, String... flags) {
        String uri = formatUri(source);
        return CliResult.run(Stream.concat(
                        Stream.of(
                                "ingest",
                                "--source-uri",
                                uri,
                                "--source-table",
                                table,
                                "--dest-uri",
                                "csv://" + directory,
                                "--dest-table",
                                "out",
                                "-o",
                                "json"),
                        Stream.of(flags))
                .toArray());
    }

    private List<String> readExportedLines() throws IOException {
        try (Stream<Path> files = Files.list(directory.resolve("out/orders"))) {
            List<Path> exported = files.toList();
            assertThat(exported).hasSize(1);
            return Files.readAllLines(exported.getFirst());
        }
    }

    @Test
    void ingestKeepsTheExportOfAnotherQuery() {
        ingestIntoDirectory("query:SELECT id FROM orders WHERE id = 1").assertSucceeded();
        ingestIntoDirectory("query:SELECT id  FROM orders WHERE id = 1").assertSucceeded();

        ingestIntoDirectory("query:SELECT id FROM orders WHERE id = 2")
                .assertFailed(2, ErrorCode.SHARED_TABLE, "--replace-shared-table");
    }

    @Test
    void keepsExportOfAnotherSourceOnIngest() throws IOException {
        postgres.execute(source, "CREATE SCHEMA us; CREATE TABLE us.orders AS SELECT 9 AS id");
        ingestIntoDirectory("public.orders").assertSucceeded();
        ingestIntoDirectory("public.orders").assertSucceeded();

        ingestIntoDirectory("us.orders")
                .assertFailed(2, ErrorCode.SHARED_TABLE, "public.orders", "--replace-shared-table");
        assertThat(readExportedLines()).containsExactly("id,v", "1,a", "2,b");

        ingestIntoDirectory("us.orders", "--replace-shared-table").assertSucceeded();
        assertThat(readExportedLines()).containsExactly("id", "9");
    }
}
