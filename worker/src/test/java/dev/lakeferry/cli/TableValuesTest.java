package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Values of source tables that need care on their way through text, or into a narrower type. */
class TableValuesTest extends ExportTestBase {
    private static final String COPY_DESTINATION = "connectionRef: {name: db}, table: {schema: copy}";

    @ParameterizedTest
    @ValueSource(strings = {"csv", "jsonl"})
    void roundTripsOrRejectsBase64ThatResemblesHexadecimal(String format) {
        execute("""
                CREATE TABLE t AS SELECT 1 AS id, decode('0x1A2B3C', 'base64') AS prefixed, decode('48656C6C', 'base64') AS bare;
                CREATE SCHEMA copy; CREATE TABLE copy.t (LIKE t)""");
        executeSync("db", "table: {name: t}", formatFilesDestination("format: " + format), "mode: Replace")
                .assertSucceeded();

        executeSync("out", "files: {path: 't/*'}", COPY_DESTINATION, "mode: Replace")
                .assertFailed(3, ErrorCode.AMBIGUOUS_BINARY, "column 'bare'", "files.binaryEncoding");

        String onlyPrefixed = "files: {path: 't/*'}, columns: [{name: prefixed}], undeclaredColumns: Ignore";
        executeSync("out", onlyPrefixed, COPY_DESTINATION, "mode: Replace").assertSucceeded();
        assertThat(query("SELECT prefixed FROM copy.t")).isEqualTo(query("SELECT prefixed FROM t"));

        executeSync("out", "files: {path: 't/*', binaryEncoding: Base64}", COPY_DESTINATION, "mode: Replace")
                .assertSucceeded();
        assertThat(query("SELECT * FROM copy.t")).isEqualTo(query("SELECT * FROM t"));
    }

    @Test
    void truncatesDuckDbNanosecondsAndKeepsThemInTheCursor() throws SQLException {
        DuckDbFiles.queryDatabase(
                tempDirectory.resolve("a.duckdb"),
                "CREATE TABLE t AS SELECT '2031-03-25 08:01:30.009422900'::TIMESTAMP_NS AS ts");
        execute("CREATE SCHEMA copy; CREATE TABLE copy.t (ts timestamp)");
        String stream = "table: {name: t}, cursor: {column: ts}";

        executeSync("duck", stream, COPY_DESTINATION, "mode: Append")
                .assertFailed(3, ErrorCode.FINER_THAN_MICROSECONDS, "spec.truncateTimestamps");
        executeSync("duck", stream + ", truncateTimestamps: true", COPY_DESTINATION, "mode: Append")
                .assertSucceeded();
        DuckDbFiles.queryDatabase(
                tempDirectory.resolve("a.duckdb"), "INSERT INTO t VALUES ('2031-03-25 08:01:30.009422901')");
        executeSync("duck", stream + ", truncateTimestamps: true", COPY_DESTINATION, "mode: Append")
                .assertSucceeded();

        assertThat(query("SELECT ts FROM copy.t"))
                .containsExactly("2031-03-25 08:01:30.009422", "2031-03-25 08:01:30.009422");
    }
}
