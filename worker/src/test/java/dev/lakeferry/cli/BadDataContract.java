package dev.lakeferry.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.protocol.StreamReport;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Contract tests of type conversion, bad records and bad files for every table destination. */
abstract class BadDataContract extends TableDestinationTestBase {
    static final String ALL_FILES = "files: {path: '*'}";

    private void writeParquet(String name, String query) throws SQLException {
        DuckDbFiles.writeParquet(tempDirectory.resolve("in").resolve(name), query);
    }

    @Test
    void countsSkippedRecordsAndReportsFirstExamples() throws Exception {
        execute("CREATE TABLE t (id integer, n smallint)");
        putFile(
                "a.csv",
                IntStream.range(0, 100_000)
                        .mapToObj(i -> i
                                + List.of(",1", ",x", ",1,2", ",40000", ",\"1\"2")
                                        .get(i % 5))
                        .collect(joining("\n", "id,n\n", "")));

        StreamReport report = runLoad(ALL_FILES, "onBadRecord: Skip").assertSucceeded();

        assertThat(report)
                .extracting(StreamReport::rowsWritten, StreamReport::rowsRejected)
                .containsExactly(20_000L, 80_000L);
        assertThat(report.badRecords())
                .zipSatisfy(
                        List.of(
                                "line 3, column 'n': 'x'",
                                "line 4: the row has 3 fields",
                                "line 5, column 'n': '40000'",
                                "line 6: text follows",
                                "line 8, "),
                        (problem, expected) -> assertThat(problem).contains(expected));
        assertThat(query("SELECT count(DISTINCT id), sum(id % 5), sum(n) FROM t"))
                .containsExactly("20000|0|20000");
    }

    @Test
    void rescuesValidFieldsAndRawRecordInEveryFormat() throws Exception {
        execute("CREATE TABLE t (id integer, n integer, s text)");
        putFile("a.csv", "id,n,s\n1,1,fine\n2,x,\"a\"\"b\"\n3,3\n");
        putFile("b.jsonl", "{\"id\":4, \"n\":[4]}\n{\"id\":\n");
        writeParquet("c.parquet", "SELECT 5 AS id, 0.5 AS n");

        StreamReport report = runLoad(ALL_FILES, "onBadRecord: Rescue").assertSucceeded();

        assertThat(report)
                .extracting(StreamReport::rowsWritten, StreamReport::rowsRescued, StreamReport::rowsRejected)
                .containsExactly(6L, 5L, 0L);
        assertThat(query("SELECT id, n, s, _corrupt_record FROM t ORDER BY id NULLS LAST"))
                .containsExactly(
                        "1|1|fine|null",
                        "2|null|a\"b|2,x,\"a\"\"b\"",
                        "3|3|null|3,3",
                        "4|null|null|{\"id\":4, \"n\":[4]}",
                        "5|null|null|{\"id\":5,\"n\":0.5}",
                        "null|null|null|{\"id\":");
    }

    @Test
    void widensNewTableForLateKeysAndTypes() throws Exception {
        putFile(
                "a.jsonl",
                "{\"id\":1,\"v\":\"x\",\"empty\":[]}\n".repeat(300_000)
                        + "{\"id\":\"K9\",\"v\":[1],\"late\":true,\"empty\":null}\n");
        runLoad("files: {path: '*', mergeSchema: false, json: {dropFieldIfAllNull: true}}", "addSourceFile: false")
                .assertSucceeded();
        assertThat(query("SELECT id, CAST(v AS text), CAST(late AS text), count(*) FROM t GROUP BY 1, 2, 3 ORDER BY 1"))
                .containsExactly("1|\"x\"|null|300000", "K9|[1]|true|1");
        assertThat(query("SELECT count(*) FROM information_schema.columns WHERE table_name = 't'"))
                .containsExactly("3");
    }

    @Test
    void widensNewTableForTypedFileOutsideSample() throws Exception {
        for (int i = 10; i < 30; i++) {
            writeParquet(i + ".parquet", "SELECT 1 AS n, '2024-01-01'::TIMESTAMP_NS AS seen");
        }
        writeParquet("99.parquet", "SELECT 2::BIGINT AS n, '2024-01-01 00:00:00.000000001'::TIMESTAMP_NS AS seen");
        assertThat(runLoad(ALL_FILES, "").assertSucceeded().warnings())
                .singleElement()
                .asString()
                .contains("'seen' is text", "more digits than timestamp keeps");
        writeParquet("later.parquet", "SELECT 5000000000 AS n");
        runLoad(ALL_FILES, "").assertSucceeded();
        assertThat(query("SELECT sum(n), max(seen) FROM t"))
                .containsExactly("5000000022|2024-01-01T00:00:00.000000001");
    }

    @Test
    void convertsTypedValuesOnlyLosslessly() throws Exception {
        execute("CREATE TABLE t (i smallint, n numeric(6,3), s text, seen timestamptz, l integer[], b bytea)");
        writeParquet(
                "a.parquet",
                "SELECT 2.0::DOUBLE AS i, 1.5 AS n, {'a': 1} AS s, TIMESTAMP '2024-01-02 10:00:00' AS seen, [1, NULL]::BIGINT[] AS l, 'é' AS b");
        putFile("b.jsonl", "{\"i\":3,\"l\":[]}\n{\"i\":4,\"l\":[\"7\",8]}\n{\"i\":5}");
        runLoad("files: {path: '*', timeZone: Asia/Tokyo}", "").assertSucceeded();
        assertThat(query("SELECT i, n, s, octet_length(b) FROM t WHERE seen = TIMESTAMPTZ '2024-01-02 01:00:00+00'"))
                .containsExactly("2|1.500|{\"a\":1}|2");
        assertThat(query("SELECT CAST(to_json(l) AS text) FROM t ORDER BY i"))
                .containsExactly("[1,null]", "[]", "[7,8]", "null");

        writeParquet("c.parquet", "SELECT [5000000000] AS l");
        runLoad(ALL_FILES, "")
                .assertFailed(
                        3,
                        ErrorCode.VALUE_OUT_OF_RANGE,
                        "c.parquet, record 1, column 'l': '5000000000' is out of the range of int32");
    }

    @Test
    void createsEmptyTableFromTypedFileWithoutRows() throws Exception {
        writeParquet("a.parquet", "SELECT 1 AS id WHERE false");
        runLoad(ALL_FILES, "").assertSucceeded();
        assertThat(query("SELECT count(id + 1) FROM t")).containsExactly("0");
    }

    @Test
    void preservesNestedValuesAroundSkippedRows() throws Exception {
        putFile(
                "a.jsonl",
                IntStream.range(0, 9000)
                        .mapToObj(i ->
                                "{\"id\":%d,\"v\":{\"l\":[%s,null],\"m\":{\"k\":{\"d\":%1$d.5}},\"s\":%s},\"extra\":%1$d}"
                                        .formatted(i, i % 3 == 1 ? "\"x\"" : i, i % 2 == 0 ? "null" : "{\"t\":\"é\"}"))
                        .collect(joining("\n")));
        runLoad(
                        ALL_FILES
                                + ", undeclaredColumns: Collect, columns: [{name: id}, {name: v, type: 'struct<l:list<int64>,m:map<string,struct<d:decimal(9,1)>>,s:struct<t:string>>'}]",
                        "onBadRecord: Skip")
                .assertSucceeded();
        assertThat(query("SELECT count(*) FROM t")).containsExactly("6000");
        assertThat(
                        query(
                                "SELECT CAST(to_json(v) AS text), _ab_additional_properties FROM t WHERE id IN (8997, 8998, 8996) ORDER BY id"))
                .containsExactly(
                        "{\"l\":[8996,null],\"m\":{\"k\":{\"d\":8996.5}},\"s\":null}|{\"extra\":8996}",
                        "{\"l\":[8997,null],\"m\":{\"k\":{\"d\":8997.5}},\"s\":{\"t\":\"é\"}}|{\"extra\":8997}");
    }
}
