package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.testkit.ProjectPaths;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;

/** The physical types of {@code uuid} and {@code time} in the Parquet files of a files destination. */
class ParquetUuidAndTimeTest extends ExportTestBase {
    private static final String STREAM =
            "files: {path: a.csv}, columns: [{name: u, type: uuid}, {name: t, type: time}]";

    private List<String> getStoredTypes() throws SQLException {
        return DuckDbFiles.query("SELECT DISTINCT typeof(u), typeof(t) FROM " + formatOutputGlob());
    }

    @Test
    void writesStringsAndReadsTheTypesBack() throws SQLException {
        execute("""
                CREATE TABLE t AS SELECT u, t, ARRAY[u, NULL] AS us, u::text AS text
                FROM (VALUES (gen_random_uuid(), time '24:00'), (gen_random_uuid(), '08:01:30.000005'), (NULL, NULL)) AS v (u, t)""");

        executeSync("db", "table: {name: t}", formatFilesDestination(""), "mode: Replace")
                .assertSucceeded();
        executeSync("out", "files: {path: 't/*'}", "connectionRef: {name: duck}, table: {}", "mode: Replace")
                .assertSucceeded();

        assertThat(getStoredTypes()).containsExactly("VARCHAR|VARCHAR");
        assertThat(DuckDbFiles.queryDatabase(
                        tempDirectory.resolve("a.duckdb"),
                        "SELECT DISTINCT typeof(u), typeof(t.t), typeof(us), typeof(text) FROM t"))
                .containsExactly("UUID|TIME|UUID[]|VARCHAR");
        assertThat(DuckDbFiles.queryDatabase(tempDirectory.resolve("a.duckdb"), "SELECT u, t.t::text, us[1] FROM t"))
                .containsExactlyInAnyOrderElementsOf(query("SELECT u, t.t, us[1] FROM t"));
    }

    /** Version 0.1.0 wrote the sample, with {@code Replace} and {@link #STREAM}. */
    @Test
    void keepsPhysicalTypesOfReleasedTableUntilFullRefresh() throws IOException, SQLException {
        FileUtils.copyDirectory(
                ProjectPaths.getRoot()
                        .resolve("worker/src/test/resources/stored/v1/native-uuid")
                        .toFile(),
                tempDirectory.resolve("out").toFile());
        putFile("a.csv", "id,u,t\n2,f23e4567-e89b-12d3-a456-426614174001,09:00:00\n");

        executeSync("in", STREAM, formatFilesDestination(""), "mode: Replace").assertSucceeded();
        assertThat(DuckDbFiles.query("SELECT id FROM " + formatOutputGlob())).containsExactly("2");
        assertThat(getStoredTypes()).containsExactly("UUID|TIME");

        executeSync("in", STREAM, formatFilesDestination(""), "mode: Replace", "--full-refresh")
                .assertSucceeded();
        assertThat(getStoredTypes()).containsExactly("VARCHAR|VARCHAR");
        executeSync("in", STREAM, formatFilesDestination(""), "mode: Replace").assertSucceeded();
        assertThat(getStoredTypes()).containsExactly("VARCHAR|VARCHAR");
    }
}
