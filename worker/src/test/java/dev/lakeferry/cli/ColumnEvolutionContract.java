package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.testkit.Manifests;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How the columns of an existing table change from run to run. Every kind of destination passes these tests. */
abstract class ColumnEvolutionContract extends TableDestinationTestBase {
    static final String ZIP_AS_STRING = "columns: [{name: zip, type: string}]";

    final CliResult load(String streamFields, String syncFields, String... arguments) throws IOException {
        String files = streamFields.contains("files:") ? "" : "files: {path: '*'}, ";
        return runManifests(
                Manifests.formatStream("t", "source", files + streamFields)
                        + Manifests.formatSync("t", "target", syncFields),
                arguments);
    }

    final CliResult load(String streamFields) throws IOException {
        return load(streamFields, "");
    }

    final CliResult refresh(String streamFields) throws IOException {
        return load(streamFields, "", "--full-refresh");
    }

    final List<String> select(String expression) throws SQLException {
        return query("SELECT CAST(%s AS text) FROM t ORDER BY id".formatted(expression));
    }

    List<String> selectExactly(String column) throws SQLException {
        return select(column);
    }

    @Test
    void convertsInferredColumnToDeclaredString() throws Exception {
        putFile("a.csv", "id,zip\n1,80331\n");
        load("").assertSucceeded();
        putFile("b.csv", "id,zip\n2,01067\n");
        load("").assertFailed(3, ErrorCode.NUMBER_LOOKS_LIKE_CODE, "leading zero");

        assertThat(load(ZIP_AS_STRING).assertSucceeded().warnings())
                .anyMatch(warning -> warning.contains("from int64 to string"));
        assertThat(select("zip")).containsExactly("80331", "01067");

        putFile("c.csv", "id,zip\n3,00501\n");
        load("").assertSucceeded();
        refresh(ZIP_AS_STRING).assertSucceeded();
        assertThat(select("zip")).containsExactly("80331", "01067", "00501");
    }

    @Test
    void storesOnlyValuesThatReadBackAsTheDeclaredTypeUnderFreeze() throws Exception {
        putFile("a.csv", "id,zip\n1,80331\n");
        load("").assertSucceeded();
        putFile("b.csv", "id,zip\n2,10115\n3,01067\n4,1e3\n5, 7\n");
        load(ZIP_AS_STRING, "onSchemaChange: Freeze")
                .assertFailed(3, "line 3", "'01067' would not read back unchanged", "int64");

        assertThat(load(ZIP_AS_STRING, "onSchemaChange: Freeze, onBadRecord: Skip")
                        .assertSucceeded()
                        .rowsRejected())
                .isEqualTo(3);
        assertThat(select("zip")).containsExactly("80331", "10115");
    }

    @Test
    void keepsStoredTypeIfConversionWouldChangeAValue() throws Exception {
        putFile("a.csv", "id,code,price\n1,007,1.5\n");
        load("").assertSucceeded();
        String stream = "columns: [{name: code, type: int64}, {name: price, type: int64}]";
        putFile("b.csv", "id,code,price\n2,8,2\n");

        assertThat(load(stream).assertSucceeded().warnings())
                .hasSize(2)
                .allMatch(warning -> warning.contains("a stored value would change"));
        assertThat(select("code")).containsExactly("007", "8");
        assertThat(select("CAST(price * 10 AS integer)")).containsExactly("15", "20");

        putFile("c.csv", "id,code,price\n3,none,3\n");
        load(stream).assertFailed(3, ErrorCode.VALUE_TYPE_MISMATCH, "'none' is not a valid int64");
        putFile("c.csv", "id,code,price\n3,9,3.5\n");
        load(stream).assertFailed(3, ErrorCode.LOSSY_CONVERSION, "'3.5' has more digits than int64");
    }

    @Test
    void infersTypesAgainOnFullRefresh() throws Exception {
        putFile("a.csv", "id,zip,amount,unused\n1,80331,n/a,5\n");
        load("").assertSucceeded();
        putFile("a.csv", "id,zip,amount,unused\n1,01067,2,\n");
        putFile("b.csv", "id,zip,amount,unused\n2,80331,3,\n");

        refresh("").assertSucceeded();
        assertThat(select("zip")).containsExactly("01067", "80331");
        assertThat(select("amount + 1")).containsExactly("3", "4");
    }

    @Test
    void appliesChangedDeclarationOnFullRefresh() throws Exception {
        putFile("a.csv", "id,zip\n1,01067\n");
        load("columns: [{name: zip, type: int32}]").assertSucceeded();
        putFile("b.csv", "id,zip\n2,00501\n");
        load(ZIP_AS_STRING).assertFailed(3, ErrorCode.DECLARED_TYPE_MISMATCH, "full refresh");

        refresh(ZIP_AS_STRING).assertSucceeded();
        assertThat(select("zip")).containsExactly("01067", "00501");
    }

    @Test
    void findsValueOutsideSampleOnFullRefresh() throws Exception {
        putFile("a.csv", "id,zip\n0,1\n");
        load("").assertSucceeded();
        putFile("b.csv", generateNumberedCsv("id,zip", 200_000, ",7") + "200001,01067\n");

        assertThat(load("", "onBadRecord: Skip", "--full-refresh")
                        .assertSucceeded()
                        .rowsRejected())
                .isZero();
        assertThat(query("SELECT zip FROM t WHERE id = 200001")).containsExactly("01067");
    }

    @Test
    void infersOneTypeForSharedColumnOnFullRefresh() throws Exception {
        String sync =
                Manifests.formatSync("t", "target", "").replace("[{name: t}]", "[{name: a, as: t}, {name: b, as: t}]");
        String streamA = Manifests.formatStream("a", "source", "files: {path: a.csv}");
        putFile("a.csv", "id,zip,amount\n1,80331,2\n");
        putFile("b.csv", "id,zip,amount\n2,10115,0.5\n");
        runManifests(streamA + Manifests.formatStream("b", "source", "files: {path: b.csv}") + sync)
                .assertSucceeded();
        putFile("b.csv", "id,zip,amount\n2,01067,0.5\n");

        runManifests(
                        streamA
                                + Manifests.formatStream("b", "source", "files: {path: b.csv}, " + ZIP_AS_STRING)
                                + sync,
                        "--full-refresh")
                .assertSucceeded();
        assertThat(select("zip")).containsExactly("80331", "01067");
        assertThat(select("CAST(amount * 10 AS integer)")).containsExactly("20", "5");
    }

    @Test
    void widensFloatToDecimalForALongerNumber() throws Exception {
        putFile("a.csv", "id,x\n1,0.1\n2,0.000012345678901234568\n");
        load("").assertSucceeded();
        putFile("b.csv", "id,x\n3,0.0123456789012345678\n");
        load("").assertSucceeded();

        assertThat(selectExactly("x").stream().map(BigDecimal::new))
                .usingElementComparator(BigDecimal::compareTo)
                .containsExactly(
                        new BigDecimal("0.1"),
                        new BigDecimal("0.000012345678901234568"),
                        new BigDecimal("0.0123456789012345678"));
    }

    @Test
    void widensDateToTimestamp() throws Exception {
        putFile("a.csv", "id,seen\n1,2031-03-25\n");
        load("").assertSucceeded();
        putFile("b.csv", "id,seen\n2,2031-03-26T08:30:00+09:00\n");
        load("").assertFailed(3, ErrorCode.LOSSY_CONVERSION, "column 'seen'");
        putFile("b.csv", "id,seen\n2,2031-03-26 08:30:00\n");
        load("").assertSucceeded();

        assertThat(select("seen")).containsExactly("2031-03-25 00:00:00", "2031-03-26 08:30:00");
    }

    @Test
    void infersTypeOfAnEmptyColumnFromItsFirstValues() throws Exception {
        putFile("a.csv", "id,amount,note\n1,,\n");
        load("").assertSucceeded();
        putFile("b.csv", "id,amount,note\n2,,\n");
        load("").assertSucceeded();
        putFile("c.csv", "id,amount,note\n3,5,007\n");
        assertThat(load("").assertSucceeded().warnings())
                .singleElement()
                .asString()
                .contains("'amount'", "from string to int64");
        putFile("d.csv", "id,amount,note\n4,6,8\n");
        assertThat(load("").assertSucceeded().warnings()).isEmpty();

        assertThat(select("amount")).containsExactly("null", "null", "5", "6");
        assertThat(select("note")).containsExactly("null", "null", "007", "8");
    }

    @Test
    void appliesTheDateOrderOfEarlierFiles() throws Exception {
        putFile("a.csv", "id,day\n1,03/25/2031\n");
        load("").assertSucceeded();
        putFile("b.csv", "id,day\n2,04/01/2031\n");
        load("").assertSucceeded();
        assertThat(select("day")).containsExactly("2031-03-25", "2031-04-01");

        putFile("c.csv", "id,day\n3,04.01.2031\n");
        load("").assertFailed(3, ErrorCode.AMBIGUOUS_DATE, "files.dateFormat");
        putFile("c.csv", "id,day\n3,25/04/2031\n4,02/05/2031\n");
        load("").assertSucceeded();
        assertThat(select("day")).endsWith("2031-04-25", "2031-05-02");

        // Both orders have now occurred.
        putFile("d.csv", "id,day\n5,06/07/2031\n");
        load("").assertFailed(3, "files.dateFormat");
    }

    @Test
    void ignoresTheDateOrderOfAnotherStream() throws Exception {
        putFile("us.csv", "id,day\n1,03/25/2031\n");
        putFile("eu.csv", "id,day\n2,04/01/2031\n");
        runManifests(Manifests.formatStream("us", "source", "files: {path: us.csv}")
                        + Manifests.formatStream("eu", "source", "files: {path: eu.csv}")
                        + Manifests.formatSync("t", "target", "")
                                .replace("[{name: t}]", "[{name: us, as: t}, {name: eu, as: t}]"))
                .assertFailed(3, ErrorCode.AMBIGUOUS_DATE, "eu.csv", "files.dateFormat");

        assertThat(select("day")).containsExactly("2031-03-25");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "columns: [{name: seen, type: timestamptz}]"})
    void requiresTimeZoneForATimestampThatLacksTheEarlierOffset(String columns) throws Exception {
        putFile("a.csv", "id,seen\n1,2031-03-25T09:00:00+09:00\n");
        load(columns).assertSucceeded();
        putFile("b.csv", "id,seen\n2,2031-03-26T09:00:00\n");
        load(columns).assertFailed(3, ErrorCode.TIME_ZONE_UNKNOWN, "b.csv, line 2", "files.timeZone");

        String stream = "files: {path: '*', timeZone: Asia/Tokyo}, " + columns;
        load(stream).assertSucceeded();
        assertThat(select("seen")).containsExactly("2031-03-25 00:00:00+00", "2031-03-26 00:00:00+00");
        refresh(stream).assertSucceeded();
        assertThat(select("seen")).containsExactly("2031-03-25 00:00:00+00", "2031-03-26 00:00:00+00");
    }

    @Test
    void rejectsAnOffsetInAColumnOfLocalTimestamps() throws Exception {
        putFile("a.csv", "id,seen\n1,2031-03-25T09:00:00\n");
        load("").assertSucceeded();
        putFile("b.csv", "id,seen\n2,2031-03-26T09:00:00Z\n");
        load("").assertFailed(3, "has an offset");

        load("files: {path: '*', timeZone: UTC}").assertSucceeded();
        assertThat(select("seen")).containsExactly("2031-03-25 09:00:00", "2031-03-26 09:00:00");
    }

    /** Returns the expression that reads a field of the struct column {@code s}. */
    String readField(String name) {
        return "s." + name;
    }

    @Test
    void addsAStructFieldOfALaterFile() throws Exception {
        DuckDbFiles.writeParquet(tempDirectory.resolve("in/a.parquet"), "SELECT 1 AS id, {a: 1} AS s");
        load("").assertSucceeded();
        DuckDbFiles.writeParquet(tempDirectory.resolve("in/b.parquet"), "SELECT 2 AS id, {b: 'new', a: 2} AS s");
        load("").assertSucceeded();
        DuckDbFiles.writeParquet(tempDirectory.resolve("in/c.parquet"), "SELECT 3 AS id, {a: 5000000000} AS s");
        load("").assertSucceeded();

        assertThat(select(readField("a"))).containsExactly("1", "2", "5000000000");
        assertThat(select(readField("b"))).containsExactly("null", "new", "null");
    }
}
