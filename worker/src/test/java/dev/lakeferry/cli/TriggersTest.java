package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.protocol.StreamReport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** PostgreSQL destinations with triggers, rules and deferred constraints. */
class TriggersTest extends ExportTestBase {
    private static final String DISCARD_NEGATIVE_IDS = "IF NEW.id < 0 THEN RETURN NULL; END IF; ";

    private CliResult load(String syncFields) {
        return executeSync(
                "in", "files: {path: '*.csv'}, primaryKey: [id]", "connectionRef: {name: db}, table: {}", syncFields);
    }

    private void createTrigger(String body) {
        execute("""
                CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN %s END $$;
                CREATE TRIGGER f BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION f()""".formatted(body));
    }

    /** An inet column makes the rows pass through a stage. */
    @ParameterizedTest
    @CsvSource({"Append, text", "Append, inet", "Replace, text", "Merge, text"})
    void reportsOnlyStoredRows(String mode, String addressType) {
        execute("CREATE TABLE t (id int, address %s)".formatted(addressType));
        createTrigger(DISCARD_NEGATIVE_IDS + "RETURN NEW;");
        putFile("a.csv", "id,address\n1,127.0.0.1\n-2,127.0.0.1\n");
        putFile("b.csv", "id,address\n-3,127.0.0.1\n4,127.0.0.1\n5,127.0.0.1\n");
        StreamReport report = load("mode: " + mode).assertSucceeded();
        assertThat(report.rowsWritten()).isEqualTo(3);
        assertThat(report.warnings()).anyMatch(warning -> warning.contains("discarded rows"));
    }

    /** The rows and the messages each exceed the socket buffers, and the driver reads nothing while it sends rows. */
    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void loadsTableWhoseTriggerRaisesMessageForEachRow() {
        execute("CREATE TABLE t (id int, v text)");
        createTrigger("RAISE WARNING '%', NEW.v; NEW.v = NULL; RETURN NEW;");
        putFile("a.csv", "id,v\n" + ("1," + "x".repeat(10_000) + "\n").repeat(3000));
        assertThat(load("mode: Append").assertSucceeded().rowsWritten()).isEqualTo(3000);
    }

    @Test
    void reportsOnlyRowsThatARuleKeeps() {
        execute(
                "CREATE TABLE t (id int, address inet); CREATE RULE r AS ON INSERT TO t WHERE NEW.id < 0 DO INSTEAD NOTHING");
        putFile("a.csv", "id,address\n1,127.0.0.1\n-2,127.0.0.1\n");
        assertThat(load("mode: Append").assertSucceeded().rowsWritten()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Append", "Merge"})
    void countsRowsThatATriggerRoutesToAChildTable(String mode) {
        execute("CREATE TABLE t (id int); CREATE TABLE child () INHERITS (t)");
        createTrigger(DISCARD_NEGATIVE_IDS + "INSERT INTO child VALUES (NEW.*); RETURN NULL;");
        putFile("a.csv", "id\n1\n2\n-3\n");
        assertThat(load("mode: " + mode).assertSucceeded().rowsWritten()).isEqualTo(2);
    }

    @Test
    void replacesTheRowsOfAFileThatWereAllDiscarded() {
        execute("CREATE TABLE t (id int, _source_file text)");
        createTrigger(DISCARD_NEGATIVE_IDS + "RETURN NEW;");
        putFile("a.csv", "id\n1\n");
        putFile("b.csv", "id\n-2\n");
        load("mode: Append, onFileChange: ReplaceRows").assertSucceeded();
        putFile("b.csv", "id\n2\n3\n");
        load("mode: Append, onFileChange: ReplaceRows").assertSucceeded();
        assertThat(query("SELECT id FROM t ORDER BY id")).containsExactly("1", "2", "3");
        execute("UPDATE t SET _source_file = NULL WHERE id > 1");
        putFile("b.csv", "id\n4\n");
        load("mode: Append, onFileChange: ReplaceRows")
                .assertFailed(2, ErrorCode.REPLACED_ROWS_NOT_FOUND, "_source_file");
    }

    @Test
    void namesNoFileAndLoadsOnceIfADeferredConstraintFailsAReplace() {
        execute("CREATE TABLE t (id int UNIQUE DEFERRABLE INITIALLY DEFERRED, n serial); INSERT INTO t VALUES (9, 0)");
        putFile("a.csv", "id\n1\n1\n");
        putFile("b.csv", "id\n2\n");
        assertThat(load("mode: Replace")
                        .assertFailed(3, ErrorCode.DEFERRED_CONSTRAINT_VIOLATED, "deferred", "(id)=(1)")
                        .err())
                .doesNotContain("b.csv");
        assertThat(query("SELECT last_value FROM t_n_seq")).containsExactly("3");
        assertThat(query("SELECT id FROM t")).containsExactly("9");
    }
}
