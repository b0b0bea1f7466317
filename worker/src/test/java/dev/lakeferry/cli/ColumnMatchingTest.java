package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.connector.DestinationFixture;
import dev.lakeferry.connector.DuckDbFixture;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Verifies that column mapping does not depend on the order of files, columns or records. */
class ColumnMatchingTest extends TableDestinationTestBase {
    private static final String ALL_FILES = "files: {path: '**'}";

    @Override
    DestinationFixture createDestination() {
        return new DuckDbFixture(tempDirectory, "t.duckdb");
    }

    private void putNestedFile(String path, String content) {
        new TestDirectory(tempDirectory).write("in/" + path, content);
    }

    @Test
    void keepsCaseVariantsInSeparateColumns() throws Exception {
        putFile("a.jsonl", "{\"t\":\"lower\",\"T\":\"UPPER\"}");
        putFile("b.csv", "T,t\nUPPER,lower\n");
        runLoad(ALL_FILES, "").assertSucceeded();
        putFile("c.jsonl", "{\"T\":\"UPPER\",\"t\":\"lower\"}");
        putFile("d.csv", "T\nUPPER\n");
        runLoad(ALL_FILES, "").assertSucceeded();

        assertThat(query("SELECT t, T_case2, count(*) FROM t GROUP BY ALL ORDER BY 1"))
                .containsExactly("lower|UPPER|3", "null|UPPER|1");
    }

    @Test
    void keepsCaseVariantsSeparateAcrossRecords() throws Exception {
        putFile("a.jsonl", "{\"t\":\"lower\",\"T\":\"UPPER\"}");
        runLoad(ALL_FILES, "").assertSucceeded();
        putFile("b.jsonl", "{\"T\":\"UPPER\"}\n{\"t\":\"lower\"}");
        putFile("c.jsonl", "{\"t\":\"lower\"}\n{\"T\":\"UPPER\"}");
        runLoad(ALL_FILES, "").assertSucceeded();

        assertThat(query("SELECT t, T_case2, count(*) FROM t GROUP BY ALL ORDER BY 1, 2"))
                .containsExactly("lower|UPPER|1", "lower|null|2", "null|UPPER|2");
    }

    @Test
    void doesNotTreatNumberedColumnAsCaseVariant() throws Exception {
        putFile("a.csv", "phone,Phone_2\nhome,work\n");
        runLoad(ALL_FILES, "").assertSucceeded();
        putFile("b.csv", "Phone\nhome\n");
        runLoad(ALL_FILES, "").assertSucceeded();

        assertThat(query("SELECT phone, Phone_2 FROM t ORDER BY 2")).containsExactly("home|work", "home|null");
    }

    @Test
    void addsColumnForThirdCaseVariant() throws Exception {
        putFile("a.csv", "ab,AB\nlower,UPPER\n");
        runLoad(ALL_FILES, "").assertSucceeded();
        putFile("b.csv", "ab,Ab\nlower,Mixed\n");
        runLoad(ALL_FILES, "").assertSucceeded();

        assertThat(query("SELECT AB_case2, Ab_case3 FROM t ORDER BY 1")).containsExactly("UPPER|null", "null|Mixed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", columns: [{name: id}, {name: big, from: ID}]"})
    void mergesByExactCaseOfKey(String columns) throws Exception {
        putFile("a.csv", "id,ID,v\n1,1,a\n1,2,b\n2,2,c\n");

        runMerge(ALL_FILES + ", primaryKey: [ID]" + columns).assertSucceeded();

        assertThat(query("SELECT v FROM t ORDER BY 1")).containsExactly("a", "c");
    }

    @Test
    void rejectsExcludedKeyDespiteCaseVariantColumn() throws Exception {
        putFile("a.csv", "id,ID\n1,1\n1,2\n");

        runMerge(ALL_FILES + ", primaryKey: [ID], columns: [{name: id}], undeclaredColumns: Ignore")
                .assertFailed(2, ErrorCode.KEY_COLUMN_NOT_FOUND, "the key column 'ID'");
    }

    @Test
    void rejectsLateCaseVariantOfKey() throws Exception {
        putFile("a.csv", "id,v\n1,a\n");
        runMerge(ALL_FILES + ", primaryKey: [ID]").assertSucceeded();
        putFile("b.csv", "id,ID,v\n9,1,b\n");

        runMerge(ALL_FILES + ", primaryKey: [ID]")
                .assertFailed(2, ErrorCode.KEY_COLUMN_AMBIGUOUS, "matches two source columns");
        runMerge(ALL_FILES + ", primaryKey: [id], columns: [{name: id, from: ID}, {name: other, from: id}]")
                .assertSucceeded();

        assertThat(query("SELECT id, other, v FROM t")).containsExactly("1|9|b");
    }

    private CliResult runMerge(String streamFields) throws IOException {
        return runManifests(Manifests.formatStream("t", "source", streamFields)
                + Manifests.formatSync("t", "target", "").replace("Append", "Merge"));
    }

    @Test
    void prefersDeclaredCaseVariant() throws Exception {
        putFile("a.jsonl", "{\"e\":\"lower\",\"E\":\"UPPER\"}");

        runLoad(ALL_FILES + ", columns: [{name: x, from: E}], undeclaredColumns: Ignore", "")
                .assertSucceeded();

        assertThat(query("SELECT x FROM t")).containsExactly("UPPER");

        execute("DROP TABLE t");
        runLoad(ALL_FILES + ", columns: [{name: x, from: E}, {name: y, from: e}]", "")
                .assertSucceeded();
        assertThat(query("SELECT x, y FROM t")).containsExactly("UPPER|lower");
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 20_000})
    void prefersLateJsonKeyOverPathColumn(int precedingRowCount) throws Exception {
        putNestedFile(
                "k=1/a.jsonl", "{\"x\":1}\n".repeat(precedingRowCount) + "{\"x\":2,\"k\":5,\"_source_file\":\"z\"}\n");

        runLoad(ALL_FILES, "onFileChange: ReplaceRows")
                .assertFailed(3, ErrorCode.COLUMN_NAME_CONFLICT, "source column _source_file");
        runLoad(ALL_FILES, "").assertSucceeded();

        assertThat(query("SELECT DISTINCT x, k, _source_file FROM t ORDER BY 1"))
                .containsExactly("1|null|null", "2|5|z");
    }

    @Test
    void ignoresFileLocaleForPartitionValues() throws Exception {
        putNestedFile("v=1.500/a.csv", "x;y\n1.500;2,5\n");

        runLoad("files: {path: '**', csv: {decimalSeparator: ','}}", "").assertSucceeded();

        assertThat(query("SELECT x, y, v FROM t")).containsExactly("1500|2.5|1.500");
    }

    @Test
    void rejectsShortFirstRowOfHeaderlessFile() throws Exception {
        putFile("a.csv", "1\n2,x\n3,y\n");

        runLoad("files: {path: '*#csv_headless'}, columns: [{name: a}, {name: b}]", "onBadRecord: Skip")
                .assertSucceeded();

        assertThat(query("SELECT a, b FROM t")).containsExactly("2|x", "3|y");
    }

    @Test
    void rejectsOptionsThatDropOrShiftValues() throws Exception {
        putNestedFile("k=1/a.csv", "id,,\n,kg,m\n2,5,6\n3,6,7\n");

        runLoad("files: {path: '**', csv: {skipRowsAfterHeader: 1}}", "")
                .assertFailed(3, ErrorCode.CSV_AMBIGUOUS_HEADER, "line 1: this may be a title");
        runLoad("files: {path: '**', csv: {skipRowsBeforeHeader: 4}}", "")
                .assertFailed(3, ErrorCode.CSV_NO_ROWS_AFTER_SKIP, "Lower files.csv.skipRowsBeforeHeader");
        runLoad("files: {path: '**#csv_headless'}, columns: [{name: a}, {name: k}, {name: c}]", "")
                .assertFailed(3, ErrorCode.COLUMN_COUNT_MISMATCH, "files.hivePartitioning");
    }

    @Test
    void allowsDeclaredCorruptRecordColumn() throws Exception {
        putFile("a.csv", "id\nx\n");

        runLoad(
                        ALL_FILES + ", columns: [{name: id, type: int32}, {name: _corrupt_record, type: string}]",
                        "onBadRecord: Rescue")
                .assertSucceeded();

        assertThat(query("SELECT id, _corrupt_record FROM t")).containsExactly("null|x");
    }

    @Test
    void preservesCodesAndNonFiniteNumbers() throws Exception {
        putFile("a.csv", "sku,big,price,tiny\n12E3,12345678901234567890,1.25,1E-3\n4E10,NaN,NaN,1.5E3\n");

        runLoad("files: {path: '*', prefersDecimal: true}", "").assertSucceeded();

        assertThat(query("SELECT sku, big, price * 2, tiny FROM t"))
                .containsExactly("12E3|12345678901234567890|2.5|0.001", "4E10|NaN|NaN|1500.0");
    }

    @Test
    void reportsRecordNumberWhenRecordsShareLine() throws Exception {
        putFile("a.json", "[{\"a\":1},{\"a\":2},{\"a\":\"x\"}]");

        runLoad(ALL_FILES + ", columns: [{name: a, type: int32}]", "")
                .assertFailed(3, ErrorCode.VALUE_TYPE_MISMATCH, "a.json, record 3, column 'a'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "sep=;\n"})
    void treatsBlankFileAsEmptyDespiteSkipRows(String content) throws Exception {
        putFile("a.csv", "title\n\nid\n1\n");
        putFile("b.csv", content);

        assertThat(runLoad("files: {path: '*', csv: {skipRowsBeforeHeader: 2}}", "")
                        .assertSucceeded()
                        .rowsWritten())
                .isEqualTo(1);
    }
}
