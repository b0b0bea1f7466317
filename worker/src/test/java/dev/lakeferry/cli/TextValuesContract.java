package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.testkit.Manifests;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** Texts that must keep their value over several runs, on every kind of table. */
abstract class TextValuesContract extends TableDestinationTestBase {
    private static final String ALL_FILES = "files: {path: '**'}";

    private CliResult merge(String streamFields) throws IOException {
        return runManifests(Manifests.formatStream("t", "source", ALL_FILES + ", primaryKey: [k], " + streamFields)
                + Manifests.formatSync("t", "target", "").replace("Append", "Merge"));
    }

    private static void assertBadData(CliResult run, ErrorCode expectedCode, String... messageParts) {
        assertThat(run.assertFailed(3, messageParts).parseReport().errorCode()).isEqualTo(expectedCode);
    }

    @Test
    void keepsSignsAndRejectsLaterCodes() throws IOException, SQLException {
        putFile("a.csv", "phone,n\n+49.30,1\n");
        runLoad().assertSucceeded();
        putFile("b.csv", "phone,n\n+1.5,12E3\n");

        assertBadData(runLoad(), ErrorCode.NUMBER_LOOKS_LIKE_CODE, "'12E3'", "spec.columns");
        assertThat(query("SELECT phone, n FROM t")).containsExactly("+49.30|1");
    }

    @Test
    void keepsKeysThatAreEqualAsNumbersDistinct() throws IOException, SQLException {
        putFile("a.csv", "k,v\n1.1,a\n1.10,b\n");
        putFile("b.jsonl", "{\"k\":1.100,\"v\":\"c\"}\n");

        merge("").assertSucceeded();

        assertThat(query("SELECT k, v FROM t ORDER BY v")).containsExactly("1.1|a", "1.10|b", "1.100|c");
    }

    @Test
    void rejectsLaterKeyThatWouldOverwriteAnother() throws IOException, SQLException {
        putFile("a.csv", "k,v\n1.1,a\n");
        merge("").assertSucceeded();
        putFile("b.jsonl", "{\"k\":1.10,\"v\":\"b\"}\n");

        assertBadData(merge(""), ErrorCode.KEY_NOT_CANONICAL, "'1.10'", "spec.columns");
        assertThat(query("SELECT k, v FROM t")).containsExactly("1.1|a");

        merge("columns: [{name: k, type: string}]").assertSucceeded();
        assertThat(query("SELECT k, v FROM t ORDER BY v")).containsExactly("1.1|a", "1.10|b");
    }

    @Test
    void doesNotWidenAnIntegerKeyToFractions() throws IOException, SQLException {
        putFile("a.csv", "k,v\n1,a\n");
        merge("").assertSucceeded();
        putFile("b.csv", "k,v\n1.5,b\n");

        merge("").assertFailed(3, ErrorCode.LOSSY_CONVERSION, "'1.5'");
        assertThat(query("SELECT k, v FROM t")).containsExactly("1|a");
    }

    @Test
    void keepsTheTextOfPartitionDirectories() throws IOException, SQLException {
        Files.createDirectories(tempDirectory.resolve("in/ver=1.10/rate=0.5"));
        putFile("ver=1.10/rate=0.5/a.csv", "id\n1\n");
        runLoad(ALL_FILES, "").assertSucceeded();
        assertThat(query("SELECT ver, rate * 3 FROM t")).containsExactly("1.10|1.5");

        Files.createDirectories(tempDirectory.resolve("in/ver=1.10/rate=0.50"));
        putFile("ver=1.10/rate=0.50/a.csv", "id\n2\n");
        assertBadData(runLoad(ALL_FILES, ""), ErrorCode.KEY_NOT_CANONICAL, "'0.50'");
    }

    @Test
    void readsOneDecimalMarkPerFileAndNeverAssumesTheOther() throws IOException, SQLException {
        putFile("a.csv", "menge\tpreis\n1.234\t1,5\n");
        runLoad().assertSucceeded();
        putFile("b.csv", "menge\tpreis\n2.500\t3,5\n");
        runLoad().assertSucceeded();
        putFile("c.csv", "menge\tpreis\n3.000\t\n");
        assertBadData(runLoad(), ErrorCode.AMBIGUOUS_NUMBER, "'3.000'", "files.csv.decimalSeparator");
        runLoad("files: {path: '*.csv', csv: {decimalSeparator: ','}}", "").assertSucceeded();

        assertThat(query("SELECT menge, preis FROM t ORDER BY menge"))
                .containsExactly("1234|1.5", "2500|3.5", "3000|null");
    }

    @Test
    void assumesNoPointBesideAFileWithADecimalComma() throws IOException {
        putFile("a.csv", "menge\tpreis\n3.000\t2\n");
        putFile("b.csv", "menge\tpreis\n1.234\t1,5\n");

        assertBadData(
                runLoad(
                        "files: {path: '*.csv'}, columns: [{name: menge, type: float64}, {name: preis, type: float64}]",
                        ""),
                ErrorCode.AMBIGUOUS_NUMBER,
                "'3.000'",
                "files.csv.decimalSeparator");
    }

    @Test
    void findsADecimalCommaAfterTheFirstBatches() throws IOException, SQLException {
        putFile("a.csv", "menge\tpreis\n" + "1.234\t2\n".repeat(20_000) + "1.234\t1,5\n");

        runLoad(
                        "files: {path: a.csv}, columns: [{name: menge, type: 'decimal(9,3)'}, {name: preis, type: float64}]",
                        "")
                .assertSucceeded();

        assertThat(query("SELECT DISTINCT menge FROM t")).containsExactly("1234.000");
    }

    @Test
    void decodesHexadecimalOrNamesBinaryEncoding() throws IOException, SQLException {
        String binaryColumn = ", columns: [{name: v, type: binary}]";
        putFile("a.csv", "id,v\n1,0x1A2B3C\n2,\"\"\n3,\n");
        runLoad("files: {path: '*.csv'}" + binaryColumn, "").assertSucceeded();
        putFile("b.csv", "id,v\n4,48656C6C6F21\n");

        assertBadData(
                runLoad("files: {path: '*.csv'}" + binaryColumn, ""),
                ErrorCode.AMBIGUOUS_BINARY,
                "files.binaryEncoding");
        runLoad("files: {path: '*.csv', binaryEncoding: Hex}" + binaryColumn, "")
                .assertSucceeded();

        assertThat(query("SELECT id, octet_length(v), v = 'Hello!'::bytea FROM t WHERE v <> ''::bytea ORDER BY id"))
                .hasSize(2)
                .satisfiesExactly(
                        row -> assertThat(row).startsWith("1|3|f"),
                        row -> assertThat(row).startsWith("4|6|t"));
        assertThat(query("SELECT id FROM t WHERE v = ''::bytea")).containsExactly("2");
    }

    @Test
    void namesTruncateTimestampsWhichLoadsTheValue() throws IOException, SQLException {
        String stream = "files: {path: a.csv}, columns: [{name: ts, type: timestamptz}]";
        putFile("a.csv", "ts\n2031-03-25T08:01:30.0094229Z\n");

        assertBadData(runLoad(stream, ""), ErrorCode.FINER_THAN_MICROSECONDS, "spec.truncateTimestamps");
        runLoad(stream + ", truncateTimestamps: true", "").assertSucceeded();

        assertThat(query("SELECT count(*) FROM t WHERE ts = '2031-03-25 08:01:30.009422+00'::timestamptz"))
                .containsExactly("1");
    }
}
