package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that the stored cursor value alone would skip or repeat. */
class SkippedRowsTest extends ExportTestBase {
    private static final String BY_ID = "table: {name: t}, cursor: {column: id}";
    private static final String BY_TS = "table: {name: t}, cursor: {column: ts}";

    private String source = "db";

    private void changeSource(String sql) throws SQLException {
        if (source.equals("db")) {
            execute(sql);
        } else {
            DuckDbFiles.queryDatabase(tempDirectory.resolve("a.duckdb"), sql);
        }
    }

    private CliResult runSync(String mode, String streamFields, Object... arguments) {
        return executeSync(
                source, streamFields, "connectionRef: {name: db}, table: {schema: copy}", "mode: " + mode, arguments);
    }

    private List<String> readNotes() {
        return query("SELECT note FROM copy.t ORDER BY note");
    }

    /** Removes what format version 1 lacks from the stored cursor. */
    private void downgradeCursor() {
        execute(
                "UPDATE copy._lakeferry_files SET resume_cursor = (resume_cursor::jsonb - 'history' #- '{ties,types}')::text");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Append | id int GENERATED ALWAYS AS IDENTITY (CACHE 20) PRIMARY KEY, note text)
            Merge  | id serial PRIMARY KEY, note text); ALTER SEQUENCE t_id_seq CACHE 20
            """)
    void detectsRowsFromACachedSequence(String mode, String definition) throws SQLException {
        execute("CREATE TABLE t (" + definition);
        try (Connection firstSession = postgres.connect(database);
                Statement statement = firstSession.createStatement()) {
            statement.execute("INSERT INTO t (note) VALUES ('a'), ('b')");
            execute("INSERT INTO t (note) VALUES ('c')");
            runSync(mode, BY_ID).assertSucceeded();
            statement.execute("DELETE FROM t WHERE note < 'c'; INSERT INTO t (note) VALUES ('d')");
        }
        if (mode.equals("Merge")) {
            runSync(mode, BY_ID).assertSucceeded();
            assertThat(readNotes()).containsExactly("a", "b", "c", "d");
            assertThat(runSync(mode, BY_ID).assertSucceeded().rowsWritten()).isZero();
            return;
        }
        execute("INSERT INTO t (note) VALUES ('e')");
        runSync(mode, BY_ID)
                .assertFailed(
                        2,
                        ErrorCode.ROWS_BELOW_CURSOR,
                        "is at 21",
                        "CACHE",
                        "lookback",
                        "full refresh",
                        "spec.cursor.start");
        assertThat(readNotes()).containsExactly("a", "b", "c");
        runSync(mode, BY_ID.replace("id}", "id, start: 22}")).assertSucceeded();
        assertThat(readNotes()).containsExactly("a", "b", "c", "e");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            db   | 1 | TRUNCATE t RESTART IDENTITY
            db   | 3 | DELETE FROM t; ALTER SEQUENCE t_id_seq RESTART
            db   | 5 | DROP TABLE t; CREATE TABLE t (id serial, note text)
            db   | 1 | SELECT setval('t_id_seq', 1, false)
            duck | 2 | DROP TABLE t; CREATE OR REPLACE SEQUENCE s; CREATE TABLE t (id int DEFAULT nextval('s'), note text)
            duck | 5 | DROP TABLE t; CREATE OR REPLACE SEQUENCE s; CREATE TABLE t (id int DEFAULT nextval('s'), note text)
            """)
    void failsAfterValuesRestart(String connection, int newRowCount, String restart) throws SQLException {
        source = connection;
        changeSource(
                source.equals("db")
                        ? "CREATE TABLE t (id serial, note text)"
                        : "CREATE SEQUENCE s; CREATE TABLE t (id int DEFAULT nextval('s'), note text)");
        changeSource("INSERT INTO t (note) VALUES ('a'), ('b'), ('c')");
        runSync("Append", BY_ID).assertSucceeded();
        changeSource(restart);
        changeSource("INSERT INTO t (note) SELECT 'new' FROM generate_series(1, %s)".formatted(newRowCount));
        runSync("Append", BY_ID).assertFailed(2, "restart", "full refresh");
        assertThat(readNotes()).containsExactly("a", "b", "c");
        runSync("Append", BY_ID, "--full-refresh").assertSucceeded();
        assertThat(readNotes()).filteredOn("new"::equals).hasSize(newRowCount);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            db   | UPDATE t SET note = 'x', state = 'done'
            db   | DELETE FROM t WHERE id <> 2; UPDATE t SET id = id
            db   | CREATE TABLE u AS TABLE t; TRUNCATE t RESTART IDENTITY; INSERT INTO t TABLE u
            db   | DELETE FROM t WHERE id = 1; UPDATE t SET state = 'done'; ALTER TABLE t ALTER id TYPE bigint
            duck | UPDATE t SET state = 'done'
            duck | DELETE FROM t
            """)
    void continuesAfterUpdatesAndDeletes(String connection, String change) throws SQLException {
        source = connection;
        changeSource("CREATE TABLE t (id %s PRIMARY KEY, note text, state text)"
                .formatted(source.equals("db") ? "serial" : "int"));
        changeSource("INSERT INTO t VALUES (1, 'a', 'new'), (2, 'b', 'new'), (3, 'c', 'new')");
        runSync("Append", BY_ID).assertSucceeded();
        changeSource(change + "; INSERT INTO t VALUES (4, 'd', 'new')");
        assertThat(runSync("Append", BY_ID).assertSucceeded().warnings()).isEmpty();
        assertThat(readNotes()).containsExactly("a", "b", "c", "d");
    }

    @Test
    void continuesWithAQueryThatSelectsTheCurrentTime() {
        String stream = "query: {sql: 'SELECT *, now() AS ts FROM t'}, cursor: {column: id}, primaryKey: [id]";
        execute("CREATE TABLE t AS SELECT id, 'a' AS note FROM generate_series(1, 3) AS id");
        runSync("Append", stream).assertSucceeded();
        execute("INSERT INTO t VALUES (4, 'b')");
        assertThat(runSync("Append", stream).assertSucceeded().rowsWritten()).isEqualTo(1);
    }

    @Test
    void detectsLateRowsInATableBeyondTheCountedWindow() throws SQLException {
        source = "duck";
        changeSource("CREATE TABLE t AS SELECT 2 * i AS id FROM range(1100000) AS r (i)");
        String destination = formatFilesDestination("format: parquet");
        executeSync(source, BY_ID, destination, "mode: Append").assertSucceeded();
        assertThat(executeSync(source, BY_ID, destination, "mode: Append")
                        .assertSucceeded()
                        .rowsWritten())
                .isZero();
        for (int lateId : new int[] {0, 1_000_001}) {
            changeSource("DELETE FROM t WHERE rowid >= 1100000; INSERT INTO t VALUES (%s)".formatted(lateId));
            executeSync(source, BY_ID, destination, "mode: Append")
                    .assertFailed(2, ErrorCode.ROWS_BELOW_CURSOR, "rows have appeared below it");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"db", "duck"})
    void loadsRowsWhenStartMovesEarlier(String connection) throws SQLException {
        source = connection;
        changeSource(
                "CREATE TABLE t (id int, note text); INSERT INTO t VALUES (1, 'a'), (9, 'b'), (10, 'c'), (11, 'd')");
        runSync("Append", BY_ID.replace("id}", "id, start: 10}")).assertSucceeded();
        runSync("Append", BY_ID.replace("id}", "id, start: 9}")).assertSucceeded();
        assertThat(readNotes()).containsExactly("b", "c", "d");
        runSync("Append", BY_ID).assertSucceeded();
        changeSource("INSERT INTO t VALUES (12, 'e'), (13, 'f')");
        runSync("Append", BY_ID.replace("id}", "id, start: 13}")).assertSucceeded();
        runSync("Append", BY_ID)
                .assertFailed(
                        2, ErrorCode.CURSOR_START_CHANGED, "spec.cursor.start has moved before 13", "full refresh");
        assertThat(readNotes()).containsExactly("a", "b", "c", "d", "f");
    }

    @Test
    void mergesRowsWithANullCursorOnce() {
        execute(
                "CREATE TABLE t (id int PRIMARY KEY, ts date, note text); INSERT INTO t VALUES (1, '2027-01-01', 'a'), (2, NULL, 'b')");
        runSync("Merge", BY_TS).assertSucceeded();
        execute("INSERT INTO t VALUES (3, NULL, 'c')");
        assertThat(runSync("Merge", BY_TS).assertSucceeded().rowsWritten()).isEqualTo(1);
        assertThat(runSync("Merge", BY_TS).assertSucceeded().rowsWritten()).isZero();
        assertThat(readNotes()).containsExactly("a", "b", "c");
    }

    @Test
    void failsIfTheOnlyTieIsReplacedAndThereIsNoKey() {
        execute("CREATE TABLE t (ts date, note text); INSERT INTO t VALUES ('2027-01-01', 'a'), ('2027-01-02', 'b')");
        runSync("Append", BY_TS).assertSucceeded();
        execute("DELETE FROM t WHERE note = 'b'; INSERT INTO t VALUES ('2027-01-02', 'c')");
        runSync("Append", BY_TS).assertFailed(2, ErrorCode.AMBIGUOUS_CURSOR_TIES, "spec.primaryKey");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            db   | false | real      | float8      | 0.1                 | 0.3                 | 0.7
            db   | true  | real      | float8      | 0.1                 | 0.7                 | 0.9
            duck | false | real      | float8      | 0.1                 | 0.7                 | 0.9
            duck | true  | real      | float8      | 0.1                 | 0.3                 | 0.7
            db   | false | timestamp | timestamptz | 2027-01-01 01:00:00 | 2027-01-01 02:00:00 | 2027-01-02
            duck | false | timestamp | timestamptz | 2027-01-01 01:00:00 | 2027-01-01 02:00:00 | 2027-01-02
            db   | true  | timestamp | timestamptz | 2027-01-01 01:00:00 | 2027-01-01 02:00:00 | 2027-01-02
            db   | true  | date      | timestamp   | 2027-01-01          | 2027-01-02          | 2027-01-03
            """)
    void continuesAfterTheCursorTypeChanges(
            String connection,
            boolean isVersion1,
            String oldType,
            String newType,
            String first,
            String tie,
            String next)
            throws SQLException {
        source = connection;
        String stream = BY_TS + ", columns: [{name: note}], undeclaredColumns: Ignore";
        changeSource("CREATE TABLE t (ts %s, note text); INSERT INTO t VALUES ('%s', 'a'), ('%s', 'b'), ('%3$s', 'c')"
                .formatted(oldType, first, tie));
        runSync("Append", stream).assertSucceeded();
        if (isVersion1) {
            downgradeCursor();
        }
        changeSource("SET TimeZone = 'UTC'; ALTER TABLE t ALTER ts TYPE " + newType);
        assertThat(runSync("Append", stream).assertSucceeded().rowsWritten()).isZero();
        changeSource("INSERT INTO t VALUES ('%s', 'd')".formatted(next));
        runSync("Append", stream).assertSucceeded();
        assertThat(readNotes()).containsExactly("a", "b", "c", "d");
    }

    @ParameterizedTest
    @ValueSource(strings = {"timestamptz USING ts AT TIME ZONE 'America/New_York'", "timestamp(0)", "text"})
    void failsIfATypeChangeMovesTheLoadedRows(String newType) {
        String stream = BY_TS + ", columns: [{name: note}], undeclaredColumns: Ignore";
        execute("""
                CREATE TABLE t (ts timestamp PRIMARY KEY, note text);
                INSERT INTO t SELECT TIMESTAMP '2027-01-01 00:00:00.7' + i * INTERVAL '1 hour', i FROM generate_series(1, 9) AS i""");
        runSync("Append", stream).assertSucceeded();
        execute("ALTER TABLE t ALTER ts TYPE " + newType);
        runSync("Append", stream)
                .assertFailed(2, ErrorCode.CURSOR_TYPE_CHANGED, "type of the cursor column 'ts'", "full refresh");
        assertThat(readNotes()).hasSize(9);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Append | table: {name: t}
            Merge  | table: {name: t}
            Append | table: {name: v}
            Merge  | query: {sql: SELECT * FROM t}
            """)
    void detectsACachedValueInARangeThatLostRows(String mode, String subject) {
        String stream = subject + ", cursor: {column: id}, primaryKey: [id]";
        execute("""
                CREATE TABLE t (id int GENERATED BY DEFAULT AS IDENTITY (CACHE 20), note text);
                CREATE VIEW v AS SELECT id, note FROM t;
                INSERT INTO t SELECT i, 'a' FROM generate_series(1, 1000) AS i WHERE i <> 100""");
        runSync(mode, stream).assertSucceeded();
        execute(
                "DELETE FROM t WHERE id < 50; UPDATE t SET note = 'b' WHERE id % 3 = 0; INSERT INTO t VALUES (1001, 'a')");
        assertThat(runSync(mode, stream).assertSucceeded().rowsWritten()).isEqualTo(1);
        execute("DELETE FROM t WHERE id IN (99, 101); INSERT INTO t VALUES (100, 'late')");
        if (mode.equals("Merge")) {
            runSync(mode, stream).assertSucceeded();
            assertThat(readNotes()).containsOnlyOnce("late");
            assertThat(runSync(mode, stream).assertSucceeded().rowsWritten()).isZero();
        } else {
            runSync(mode, stream).assertFailed(2, ErrorCode.ROWS_BELOW_CURSOR, "CACHE", "full refresh");
        }
    }

    @Test
    void failsBeforeACyclingSequenceRepeatsValues() {
        execute("CREATE SEQUENCE s MAXVALUE 6 CYCLE; CREATE TABLE t (id int DEFAULT nextval('s'), note text)");
        execute("INSERT INTO t (note) VALUES ('a'), ('b')");
        runSync("Append", BY_ID).assertSucceeded();
        execute("INSERT INTO t (note) VALUES ('c')");
        runSync("Append", BY_ID).assertSucceeded();
        execute("DELETE FROM t WHERE id = 1; INSERT INTO t (note) VALUES ('d'), ('e'), ('f'), ('g')");
        runSync("Append", BY_ID).assertFailed(2, ErrorCode.CURSOR_RESTARTED, "NO CYCLE", "Merge");
    }

    @ParameterizedTest
    @CsvSource({"db, text", "duck, int"})
    void distinguishesDeletesFromInsertsAmongManyTies(String connection, String keyType) throws SQLException {
        source = connection;
        String destination = formatFilesDestination("format: parquet");
        String stream = BY_TS + ", primaryKey: [id]";
        changeSource(
                "CREATE TABLE t AS SELECT CAST(i AS %s) AS id, DATE '2027-01-01' AS ts FROM generate_series(2, 100010) AS r (i)"
                        .formatted(keyType));
        executeSync(source, stream, destination, "mode: Append").assertSucceeded();
        changeSource("DELETE FROM t WHERE id IN ('5', '6')");
        assertThat(executeSync(source, stream, destination, "mode: Append")
                        .assertSucceeded()
                        .warnings())
                .isEmpty();
        changeSource("INSERT INTO t VALUES ('1', '2027-01-01')");
        executeSync(source, stream, destination, "mode: Append")
                .assertFailed(2, ErrorCode.AMBIGUOUS_CURSOR_TIES, "100,009 rows", "Merge");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Append", "Merge"})
    void detectsAnEarlierStartWithAVersion1Cursor(String mode) {
        execute("CREATE TABLE t (id int PRIMARY KEY, note text); INSERT INTO t VALUES (1, 'a'), (10, 'b'), (11, 'c')");
        runSync(mode, BY_ID.replace("id}", "id, start: 10}")).assertSucceeded();
        downgradeCursor();
        if (mode.equals("Merge")) {
            runSync(mode, BY_ID).assertSucceeded();
            assertThat(readNotes()).containsExactly("a", "b", "c");
            return;
        }
        runSync(mode, BY_ID).assertFailed(2, ErrorCode.ROWS_BELOW_CURSOR, "only 2 were loaded", "spec.cursor.start");
        runSync(mode, BY_ID.replace("id}", "id, start: 10}")).assertSucceeded();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ts | DELETE FROM t WHERE id = 1
            ts | DELETE FROM t WHERE id = 2
            id | DELETE FROM t WHERE id = 1; UPDATE t SET state = 'done'
            """)
    void continuesWhenFewSampledRowsRemain(String column, String change) {
        String stream = "table: {name: t}, cursor: {column: %s}".formatted(column);
        execute("CREATE TABLE t (id int PRIMARY KEY, ts date, note text, state text)");
        execute("INSERT INTO t VALUES (1, '2027-01-01', 'a', 'new'), (2, '2027-01-01', 'b', 'new')");
        runSync("Append", stream).assertSucceeded();
        execute(change + "; INSERT INTO t VALUES (3, '2027-01-02', 'c', 'new')");
        runSync("Append", stream).assertSucceeded();
        assertThat(readNotes()).containsExactly("a", "b", "c");
    }

    @Test
    void addsTheHistoryToAVersion1CursorWithoutNewRows() {
        execute("CREATE TABLE t (id int, note text); INSERT INTO t VALUES (1, 'a'), (21, 'b'), (NULL, 'c')");
        runSync("Append", BY_ID).assertSucceeded();
        downgradeCursor();
        assertThat(runSync("Append", BY_ID).assertSucceeded().rowsWritten()).isZero();
        execute("INSERT INTO t VALUES (2, 'd')");
        runSync("Append", BY_ID).assertFailed(2, ErrorCode.ROWS_BELOW_CURSOR, "rows have appeared below it");
    }
}
