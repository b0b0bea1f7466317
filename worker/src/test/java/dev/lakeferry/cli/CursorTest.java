package dev.lakeferry.cli;

import static dev.lakeferry.io.context.TestWorkerContext.WORKER_CONTEXT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lakeferry.api.stream.CursorStatus;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.connector.jdbc.SqlExecutor;
import dev.lakeferry.connector.postgres.PostgresConnectionFactory;
import dev.lakeferry.connector.postgres.PostgresSourceDialect;
import dev.lakeferry.engine.LoadFixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CursorTest extends ExportTestBase {
    private static final String BY_DAY = "table: {name: t}, cursor: {column: day}";

    private String source = "db";

    private void executeInSource(String sql) throws SQLException {
        if (source.equals("db")) {
            execute(sql);
        } else {
            DuckDbFiles.queryDatabase(tempDirectory.resolve("a.duckdb"), sql);
        }
    }

    private CliResult runExport(String streamFields, Object... arguments) {
        return executeSync(
                source,
                streamFields,
                formatFilesDestination("format: csv, csv: {header: false}"),
                "mode: Append",
                arguments);
    }

    @ParameterizedTest
    @CsvSource({"db, ''", "db, PRIMARY KEY", "duck, ''", "duck, PRIMARY KEY"})
    void loadsRowsWithEqualCursorExactlyOnce(String connection, String key) throws Exception {
        source = connection;
        executeInSource("CREATE TABLE t (id int %s, day date)".formatted(key));
        Random random = new Random(key.length() + connection.length());
        List<String> expected = new ArrayList<>();
        LocalDate day = LocalDate.of(2027, 1, 1);
        for (int run = 0; run < 12; run++) {
            int rows = random.nextInt(4);
            for (int i = 0; i < rows; i++) {
                day = day.plusDays(random.nextInt(4) / 3);
                // Without a primary key, some rows are exact duplicates.
                int id = key.isEmpty() ? random.nextInt(2) : 1000 - expected.size();
                executeInSource("INSERT INTO t VALUES (%d, '%s')".formatted(id, day));
                expected.add(id + "," + day);
            }
            assertThat(runExport(BY_DAY).assertSucceeded().rowsWritten()).isEqualTo(rows);
        }
        assertThat(readOutputLines()).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(runExport(BY_DAY).assertSucceeded().cursor())
                .isEqualTo(CursorStatus.ofColumn("day", day.toString()));
    }

    @Test
    void writesNothingWithoutNewRows() throws Exception {
        executeInSource("CREATE TABLE t AS SELECT current_date AS day");
        runExport(BY_DAY).assertSucceeded();
        List<Path> before = listOutputPaths();
        assertThat(runExport(BY_DAY).assertSucceeded().rowsWritten()).isZero();
        assertThat(listOutputPaths()).isEqualTo(before);
    }

    private List<Path> listOutputPaths() throws IOException {
        try (Stream<Path> all = Files.walk(tempDirectory.resolve("out"))) {
            return all.sorted().toList();
        }
    }

    @Test
    void recognizesBoundaryRowsAfterColumnIsAdded() throws Exception {
        executeInSource("CREATE TABLE t AS SELECT DATE '2027-01-01' AS day");
        runExport(BY_DAY).assertSucceeded();
        executeInSource("ALTER TABLE t ADD note text DEFAULT 'n'; INSERT INTO t VALUES ('2027-01-02', 'x')");
        runExport(BY_DAY).assertSucceeded();
        assertThat(readOutputLines()).containsExactly("2027-01-01", "2027-01-02,x");
    }

    /**
     * In the first case, the transaction obtains its cursor value before any write, so it has no transaction id yet.
     */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            at | SELECT now()        | INSERT INTO t (note) VALUES ('late')
            id | SELECT nextval('t_id_seq') | INSERT INTO t (id, note) VALUES (currval('t_id_seq'), 'late')
            id | INSERT INTO t (note) VALUES ('late') | SELECT 1
            """)
    void loadsRowOfTransactionOpenAtRunStart(String cursor, String firstStatement, String lastStatement)
            throws Exception {
        executeInSource("CREATE TABLE t (id serial, at timestamptz DEFAULT now(), note text)");
        String stream = "table: {name: t}, cursor: {column: %s}, columns: [{name: note}], undeclaredColumns: Ignore"
                .formatted(cursor);
        try (Connection openTransaction = postgres.connect(database);
                Statement statement = openTransaction.createStatement();
                ExecutorService executor = Executors.newSingleThreadExecutor()) {
            openTransaction.setAutoCommit(false);
            statement.execute(firstStatement);
            executeInSource("INSERT INTO t (note) VALUES ('early')");
            Future<CliResult> run = executor.submit(() -> runExport(stream));
            await().until(() -> !query(
                            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'lakeferry reader' AND query LIKE '%pg_locks%'")
                    .isEmpty());
            statement.execute(lastStatement);
            openTransaction.commit();
            run.get().assertSucceeded();
        }
        runExport(stream).assertSucceeded();
        assertThat(readOutputLines()).containsExactlyInAnyOrder("early", "late");
    }

    @Test
    void timesOutOnOpenTransactionButIgnoresReaderForSequence() throws Exception {
        executeInSource("CREATE TABLE t (id int)");
        PostgresSourceDialect export = new PostgresSourceDialect(
                new PostgresConnectionFactory(LoadFixtures.createServerConfig(postgres, database), WORKER_CONTEXT),
                Duration.ofMillis(100));
        try (Connection reader = postgres.connect(database);
                Statement statement = reader.createStatement();
                Connection workerConnection = export.connect()) {
            reader.setAutoCommit(false);
            statement.execute("SELECT * FROM t");
            export.awaitWriters(new SqlExecutor(workerConnection), DataType.Scalar.INT64, false);
            assertThatThrownBy(() ->
                            export.awaitWriters(new SqlExecutor(workerConnection), DataType.Scalar.TIMESTAMPTZ, false))
                    .isInstanceOf(Failure.Transient.class)
                    .hasFieldOrPropertyWithValue("errorCode", ErrorCode.OPEN_TRANSACTION_TIMEOUT)
                    .hasMessageMatching(".*process \\d+ has kept a transaction open.*");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"db", "duck"})
    void appliesCursorStartAndNullPolicy(String connection) throws Exception {
        source = connection;
        executeInSource("CREATE TABLE t (id int, n int); INSERT INTO t VALUES (1, 1), (2, 2), (3, NULL)");
        runExport("table: {name: t}, cursor: {column: n, start: \"1' OR '1'='1\"}")
                .assertFailed(2, ErrorCode.INVALID_CURSOR, "spec.cursor.start");
        runExport("table: {name: t}, cursor: {column: m}")
                .assertFailed(2, ErrorCode.COLUMN_NOT_FOUND, "spec.cursor.column names 'm'", "[id, n]");
        String stream = "table: {name: t}, cursor: {column: N, start: 2}";
        assertThat(runExport(stream).assertSucceeded().warnings()).isEmpty();
        executeInSource("INSERT INTO t VALUES (4, NULL), (5, 10)");
        runExport(stream)
                .assertFailed(2, ErrorCode.CURSOR_IS_NULL, "NULL in the cursor column 'n'", "spec.cursor.nulls");
        runExport(stream.replace("start", "nulls: Skip, start")).assertSucceeded();
        assertThat(readOutputLines()).containsExactlyInAnyOrder("2,2", "3,", "5,10");
        for (int run = 0; run < 2; run++) {
            runExport(stream.replace("start", "nulls: Load, start")).assertSucceeded();
        }
        assertThat(readOutputLines()).containsExactlyInAnyOrder("2,2", "3,", "4,", "5,10");
    }

    @Test
    void requiresFullRefreshAfterCursorOrQueryChange() throws Exception {
        executeInSource("CREATE TABLE t AS SELECT 1 AS id, DATE '2027-01-01' AS day");
        runExport(BY_DAY).assertSucceeded();
        runExport("table: {name: t}, cursor: {column: id}")
                .assertFailed(2, ErrorCode.CURSOR_COLUMN_CHANGED, "cursor column 'day'", "full refresh");
        runExport("query: {sql: 'SELECT * FROM t'}, cursor: {column: id}", "--full-refresh")
                .assertSucceeded();
        assertThat(runExport("query: {sql: 'SELECT *  FROM t;'}, cursor: {column: id}")
                        .assertSucceeded()
                        .rowsWritten())
                .isZero();
        runExport("query: {sql: 'SELECT id FROM t'}, cursor: {column: id}")
                .assertFailed(2, ErrorCode.SOURCE_CHANGED, "another query", "full refresh");
        assertThat(readOutputLines()).containsExactly("1,2027-01-01");
    }

    @Test
    void requiresNonIncrementalAppendWithoutCursor() throws Exception {
        executeInSource("CREATE TABLE t AS SELECT 1 AS id, 'infinity'::date AS day");
        runExport("table: {name: t}").assertFailed(2, ErrorCode.INVALID_SPEC, "has no cursor", "incremental: false");
        runExport(BY_DAY).assertFailed(3, ErrorCode.VALUE_OUT_OF_RANGE, "cursor value infinity");
        for (int run = 0; run < 2; run++) {
            executeSync(
                            "db",
                            "table: {name: t}",
                            formatFilesDestination("format: csv, csv: {header: false}"),
                            "mode: Append, incremental: false")
                    .assertSucceeded();
        }
        assertThat(readOutputLines()).containsExactly("1,infinity", "1,infinity");
        runExport("table: {name: t}, cursor: {column: id}")
                .assertFailed(2, ErrorCode.CURSOR_COLUMN_CHANGED, "was loaded without a cursor", "spec.cursor.start");
    }

    @Test
    void tracksMaxKeyWhenBoundaryRowsExceedLimit() throws Exception {
        executeInSource(
                "CREATE TABLE t (id int PRIMARY KEY, day date); INSERT INTO t SELECT generate_series(1, 100001), '2027-01-01'");
        runExport(BY_DAY).assertSucceeded();
        assertThat(runExport(BY_DAY).assertSucceeded().rowsWritten()).isZero();
        executeInSource("INSERT INTO t VALUES (200000, '2027-01-01')");
        assertThat(runExport(BY_DAY).assertSucceeded().rowsWritten()).isEqualTo(1);
        executeInSource("INSERT INTO t VALUES (0, '2027-01-01')");
        runExport(BY_DAY).assertFailed(2, ErrorCode.AMBIGUOUS_CURSOR_TIES, "100,002 rows");
    }

    @ParameterizedTest
    @ValueSource(strings = {"db", "duck"})
    void mergesUpdatesWithinLookback(String connection) throws Exception {
        source = connection;
        executeInSource(
                "CREATE TABLE t (id int PRIMARY KEY, day date, v text); INSERT INTO t VALUES (1, '2027-01-05', 'a'), (2, '2027-01-10', 'a')");
        Function<String, CliResult> merge = cursor -> executeSync(
                source,
                "table: {name: t}, cursor: {column: day, %s}".formatted(cursor),
                "connectionRef: {name: db}, table: {schema: copy}",
                "mode: Merge");
        merge.apply("").assertSucceeded();
        executeInSource(
                "UPDATE t SET v = 'b' WHERE id = 2; INSERT INTO t VALUES (3, '2027-01-08', 'late'), (4, '2027-01-07', 'late')");
        merge.apply("").assertSucceeded();
        assertThat(query("SELECT id, v FROM copy.t ORDER BY id")).containsExactly("1|a", "2|b", "3|late", "4|late");
        executeInSource("UPDATE t SET v = 'updated' WHERE id > 2");
        merge.apply("lookback: 2d").assertSucceeded();
        assertThat(query("SELECT id, v FROM copy.t ORDER BY id")).containsExactly("1|a", "2|b", "3|updated", "4|late");
        merge.apply("lookback: 2").assertFailed(2, ErrorCode.INVALID_CURSOR, "lookback must be a duration");
        runExport("table: {name: t}, cursor: {column: day, lookback: 2d}")
                .assertFailed(2, ErrorCode.INVALID_SPEC, "needs mode: Merge");
    }

    @Test
    void doesNotReloadUpdatedRowWithoutKey() throws Exception {
        executeInSource("CREATE TABLE t AS SELECT 100 AS \"DAY\", day, 'a' AS v FROM generate_series(0, 1) AS day");
        runExport(BY_DAY).assertSucceeded();
        executeInSource("UPDATE t SET v = 'b'");
        assertThat(runExport(BY_DAY).assertSucceeded().warnings())
                .singleElement()
                .asString()
                .contains("was updated");
        executeInSource("INSERT INTO t VALUES (5, 2, 'c'), (5, 2, 'd')");
        runExport(BY_DAY).assertSucceeded();
        executeInSource("UPDATE t SET v = 'e' WHERE v = 'd'");
        runExport(BY_DAY).assertFailed(2, ErrorCode.AMBIGUOUS_CURSOR_TIES, "from new ones");
        executeInSource("DELETE FROM t WHERE day = 2");
        assertThat(runExport(BY_DAY).assertSucceeded().warnings()).isEmpty();
        assertThat(readOutputLines()).containsExactlyInAnyOrder("100,0,a", "100,1,a", "5,2,c", "5,2,d");
    }

    @Test
    void mergesInSourceOrderWhenCursorIsStoredAsText() throws Exception {
        executeInSource(
                "CREATE TABLE t (id int, n numeric, v text); INSERT INTO t VALUES (1, 9, 'old'), (2, 9, 'new'), (2, 8, 'old')");
        Supplier<CliResult> merge = () -> executeSync(
                "db",
                "table: {name: t}, cursor: {column: n}, primaryKey: [id]",
                "connectionRef: {name: duck}, table: {}",
                "mode: Merge");
        merge.get().assertSucceeded();
        executeInSource("UPDATE t SET n = 10, v = 'new' WHERE id = 1");
        merge.get().assertSucceeded();
        assertThat(DuckDbFiles.queryDatabase(tempDirectory.resolve("a.duckdb"), "SELECT v FROM t"))
                .containsExactly("new", "new");
    }
}
