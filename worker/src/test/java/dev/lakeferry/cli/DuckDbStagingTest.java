package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.connector.DestinationFixture;
import dev.lakeferry.connector.DuckDbFixture;
import dev.lakeferry.io.context.TestWorkerContext;
import dev.lakeferry.testkit.IntegrationTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tests that rows pass through the temporary Parquet files of a DuckDB destination unchanged and in order. */
@IntegrationTest
class DuckDbStagingTest extends TableDestinationTestBase {
    /** More than two of DuckDB's row groups, in several staged files. */
    private static final int ROW_COUNT = 300_000;

    @Override
    DestinationFixture createDestination() {
        return new DuckDbFixture(tempDirectory, "a.duckdb");
    }

    @Test
    void preservesEdgeValuesOfEachTypeAtTopLevelAndNested() throws Exception {
        List<String> valueLists = List.of(
                "['infinity', '-infinity', '5877642-06-25 (BC)', '5881580-07-10']::DATE[]",
                "['infinity', '-infinity', '0001-01-01 (BC) 00:00:00', '294246-12-31 23:59:59.999999']::TIMESTAMP[]",
                "['infinity', '-infinity', '1969-12-31 23:59:59.999999+00']::TIMESTAMPTZ[]",
                "['00:00:00', '24:00:00', '23:59:59.999999']::TIME[]",
                "['00000000-0000-0000-0000-000000000000', '80000000-0000-0000-7fff-ffffffffffff']::UUID[]",
                "['1', 'NaN', '1', '1']::DOUBLE[]",
                "['0', '-0.0', '0', '0']::DOUBLE[]",
                "['NaN', '-inf', '1e-45']::FLOAT[]",
                "['-999.9', '0.1']::DECIMAL(4,1)[]",
                "['-99999999999999.9999']::DECIMAL(18,4)[]",
                "['-9999999999999999999999999999.9999999999', '1']::DECIMAL(38,10)[]",
                "['18446744073709551615', '0']::UBIGINT[]",
                "[-128, 127]::TINYINT[]",
                "['b', 'a']::ENUM('a', 'b')[]",
                "['', 'a' || chr(0) || 'b', '東京']",
                "['', '\\xFF\\x00']::BLOB[]",
                "['{\"a\":1.10}', 'null', '[]']::JSON[]",
                "[{'metadata': 'a'::BLOB, 'value': 'b'::BLOB}]",
                "[[], [[]], [NULL, [NULL, true]]]");
        String query = IntStream.range(0, valueLists.size())
                .mapToObj(i ->
                        "(%2$s)[range + 1] AS v%1$d, [v%1$d] AS l%1$d, {'f': v%1$d} AS s%1$d, MAP {'k': v%1$d} AS m%1$d"
                                .formatted(i, valueLists.get(i)))
                .collect(Collectors.joining(", ", "SELECT ", " FROM range(4)"));
        DuckDbFiles.writeParquet(tempDirectory.resolve("in/a.parquet"), query);
        execute("CREATE TABLE expected AS %s; CREATE TABLE t AS FROM expected LIMIT 0".formatted(query));

        runLoad("files: {path: a.parquet}", "addSourceFile: false").assertSucceeded();

        assertThat(query("SELECT COLUMNS(*)::VARCHAR FROM t"))
                .hasSize(4)
                .containsExactlyElementsOf(query("SELECT COLUMNS(*)::VARCHAR FROM expected"));
    }

    @Test
    void preservesJsonTextAndHugeIntegers() throws Exception {
        execute("CREATE TABLE t (j json, h hugeint, filename text, file_row_number integer)");
        String digits = "9".repeat(38);
        putFile(
                "a.csv",
                "j,h,filename,file_row_number\n[1e999],-%s,x,7\n\"[\"\"\\ud83d\\ude00\"\"]\",%1$s,y,8\n"
                        .formatted(digits));

        runLoad().assertSucceeded();

        assertThat(query("SELECT COLUMNS(*)::VARCHAR FROM t"))
                .containsExactly("[1e999]|-%s|x|7".formatted(digits), "[\"\\ud83d\\ude00\"]|%s|y|8".formatted(digits));
    }

    @Test
    void rejectsRecordsWithUnpairedSurrogateInJson() throws Exception {
        // The first file creates the table, and the second finds it.
        for (String name : List.of("a.csv", "b.csv")) {
            putFile(name, """
                    j
                    "[""\\ud800""]"
                    "[""\\uDC00\\uD800""]"
                    "[""\\\\ud800 \\uD83D\\uDE00 \\ud7ff""]"
                    """);

            assertThat(runLoad("files: {path: '*'}, columns: [{name: j, type: json}]", "onBadRecord: Skip")
                            .assertSucceeded()
                            .badRecords())
                    .hasSize(2);
        }
        assertThat(query("SELECT j ->> 0 FROM t")).hasSize(2).containsOnly("\\ud800 😀 \ud7ff");
    }

    @Test
    void insertsRowsInOrderIntoFullRowGroups() throws Exception {
        execute("CREATE SEQUENCE s; CREATE TABLE t (n bigint DEFAULT nextval('s'), id bigint, v text)");
        putFile("a.csv", generateCsv());

        runLoad().assertSucceeded();

        assertThat(query("SELECT count(*) FROM t WHERE id = rowid AND n = id + 1"))
                .containsExactly(Integer.toString(ROW_COUNT));
        assertThat(
                        query(
                                "SELECT sum(count) FROM pragma_storage_info('t') WHERE column_path = '[0]' GROUP BY row_group_id ORDER BY row_group_id"))
                .containsExactly("122880", "122880", "54240");
        assertThat(findStagedFiles()).isEmpty();
    }

    @Test
    void reportsErrorOfFirstInsertAndDeletesQueuedFiles() throws Exception {
        execute("CREATE TABLE t (id bigint CHECK (id <> 7), v text)");
        putFile("a.csv", generateCsv());

        runLoad().assertFailed(3, ErrorCode.ROWS_REJECTED, "a.csv", "CHECK constraint failed");

        assertThat(query("SELECT count(*) FROM t")).containsExactly("0");
        assertThat(findStagedFiles()).isEmpty();
    }

    private static String generateCsv() {
        return IntStream.range(0, ROW_COUNT)
                .mapToObj(id -> id + ",value " + id)
                .collect(Collectors.joining("\n", "id,v\n", "\n"));
    }

    private static List<Path> findStagedFiles() throws IOException {
        try (Stream<Path> paths = Files.walk(TestWorkerContext.WORKER_CONTEXT
                .tempStorage()
                .createUniquePath()
                .getParent())) {
            return paths.filter(path -> path.toString().endsWith(".parquet")).toList();
        }
    }
}
