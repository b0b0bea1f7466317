package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.io.context.ContextOverrides;
import dev.lakeferry.protocol.StreamReport;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Compares the export of a PostgreSQL table in page splits with its export by one query. */
class SplitTableExportTest extends ExportTestBase {
    @RegisterExtension
    final ContextOverrides context = new ContextOverrides();

    private CliResult exportTable(String syncFields) {
        return executeSync(
                "db", "table: {name: t}", formatFilesDestination("format: jsonl"), "mode: Replace, " + syncFields);
    }

    @Test
    void writesTheSameRowsAndReportAsOneSplit() throws IOException {
        execute("""
                SELECT setseed(0.5);
                CREATE TABLE t WITH (autovacuum_enabled = false) AS SELECT id,
                    CASE WHEN random() < 0.9 THEN repeat(md5(id::text), (random() * 4)::int) END AS note,
                    CASE WHEN random() < 0.9 THEN (random() * 1000)::numeric(9,2) END AS price,
                    CASE WHEN id = 2500 THEN '[0:0]={x}' WHEN random() < 0.9 THEN ARRAY[id::text, NULL] END AS tags,
                    CASE WHEN id = 2700 THEN '{2020-01-01,294270-01-01}' WHEN id % 3 > 0 THEN '{2020-01-01}' END::timestamp[] AS times
                FROM generate_series(1, 3000) AS id;
                DELETE FROM t WHERE id BETWEEN 1001 AND 2000;
                UPDATE t SET note = 'moved' WHERE id = 7""");
        StreamReport expectedReport = exportTable("onBadRecord: Skip").assertSucceeded();
        List<String> expectedLines = readOutputLines();
        assertThat(expectedLines).hasSize(1998);
        assertThat(expectedReport.badRecords())
                .satisfiesExactly(
                        message -> assertThat(message).contains("row 1499", "[0:0]=[\"x\"]"),
                        message -> assertThat(message).contains("row 1699", "'times' is after the year 294246"));

        context.setParallelism(4);
        context.setMaxSplitBytes(20_000);
        assertThat(exportTable("onBadRecord: Skip").assertSucceeded())
                .usingRecursiveComparison()
                .ignoringFields("rowsDeleted", "filesDeleted")
                .isEqualTo(expectedReport);
        assertThat(readOutputLines()).isEqualTo(expectedLines);

        exportTable("").assertFailed(3, "public.t, row 1499");
        await().until(() -> query(
                        "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'lakeferry reader'")
                .isEmpty());
    }

    @Test
    void reportsTheRowNumberOfAnOversizedRecord() {
        execute("""
                CREATE TABLE t AS SELECT id, '{}'::boolean[] AS flags FROM generate_series(1, 2000) AS id;
                INSERT INTO t VALUES (0, array_fill(NULL::boolean, ARRAY[8400000]))""");
        context.setMaxSplitBytes(20_000);
        exportTable("").assertFailed(3, ErrorCode.FORMAT_LIMIT_EXCEEDED, "public.t, row 2001", "longer than 64 MiB");
    }

    @Test
    void readsRowsBetweenNotices() throws IOException {
        execute("""
                CREATE FUNCTION log_value(n int) RETURNS int LANGUAGE plpgsql AS 'BEGIN RAISE WARNING ''n is %'', n; RETURN n; END';
                CREATE VIEW t AS SELECT CASE WHEN n = 2 THEN n ELSE log_value(n) END AS n FROM generate_series(1, 3) AS n""");
        exportTable("").assertSucceeded();
        assertThat(readOutputLines()).containsExactly("{\"n\":1}", "{\"n\":2}", "{\"n\":3}");
    }
}
