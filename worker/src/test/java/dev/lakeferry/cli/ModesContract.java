package dev.lakeferry.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.protocol.StreamReport;
import dev.lakeferry.testkit.Manifests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Contract tests of Replace, Merge, changed files and schema evolution for every table destination. */
abstract class ModesContract extends TableDestinationTestBase {
    static final String PRIMARY_KEY = "primaryKey: [id]";

    final CliResult runLoad(String mode, String streamFields, String syncFields) throws IOException {
        return runManifests(Manifests.formatStream("t", "source", "files: {path: '*'}, " + streamFields)
                + Manifests.formatSync("t", "target", syncFields).replace("mode: Append", "mode: " + mode));
    }

    final List<String> queryRows() throws SQLException {
        return query("SELECT * FROM t ORDER BY 1, 2");
    }

    @Test
    void replacesRowsAtomically() throws Exception {
        putFile("a.csv", "id,v\n1,old\n9,old\n");
        runLoad("Replace", "", "").assertSucceeded();
        putFile("a.csv", "id,v\n");
        runLoad("Replace", "", "").assertFailed(3, ErrorCode.EMPTY_REPLACEMENT, "no rows", "allowEmpty");
        putFile("a.csv", "id,v,more\n1,new,m\n");
        putFile("b.csv", "id,v\n2\n");
        runLoad("Replace", "", "onBadFile: Skip").assertFailed(3, ErrorCode.MALFORMED_RECORD, "b.csv, line 2");
        assertThat(queryRows()).containsExactly("1|old", "9|old");
        putFile("b.csv", "id,v\n2,new\n");
        runLoad("Replace", "", "").assertSucceeded();
        assertThat(queryRows()).containsExactly("1|new|m", "2|new|null");
    }

    @Test
    void comparesLatestByWithPreviousRow() throws Exception {
        putFile("a.csv", "a,b,n,v,mine\n1,x,5,stored,m\n1,y,5,stored,m\n2,x,,stored,m\n3,x,-5,stored,m\n");
        String stream = "primaryKey: [a, b], latestBy: n";
        runLoad("Merge", stream, "").assertSucceeded();
        putFile(
                "b.csv",
                "a,b,n,v\n1,x,4,older\n1,y,7,newest\n1,y,6,newer\n1,y,,none\n2,x,1,newer\n3,x,-5,tie\n4,x,,added\n");
        putFile("c.csv", "a,b,n,mine\n1,x,5,later\n1,y,6,older\n4,x,,later\n");
        runLoad("Merge", stream, "").assertSucceeded();
        assertThat(queryRows())
                .containsExactly(
                        "1|x|5|stored|later",
                        "1|y|7|newest|m",
                        "2|x|1|newer|m",
                        "3|x|-5|tie|m",
                        "4|x|null|added|later");
    }

    @Test
    void refreshesSharedTableAndLedgerOnce() throws Exception {
        putFile("a.csv", "id\n1\n");
        putFile("b.csv", "id\n2\n");
        putFile("gone.csv", "id\n3\n");
        String manifests = Manifests.formatStream("t", "source", "files: {path: '[ag]*'}")
                + Manifests.formatStream("u", "source", "files: {path: b.csv}")
                + Manifests.formatSync("t", "target", "").replace("[{name: t}]", "[{name: t}, {name: u, as: t}]");
        runManifests(manifests).assertSucceeded();
        Files.delete(tempDirectory.resolve("in/gone.csv"));
        putFile("a.csv", "id,more\n10,x\n");
        putFile("b.csv", "id\n2,ragged\n");
        runManifests(manifests, "--full-refresh").assertFailed(3, ErrorCode.MALFORMED_RECORD, "b.csv, line 2");
        assertThat(query("SELECT id FROM t ORDER BY id")).containsExactly("1", "2", "3");
        putFile("b.csv", "other,id\ny,2\n");
        assertThat(runManifests(manifests.replace("path: b.csv", "path: '*'"), "--full-refresh")
                        .parseReport()
                        .streams())
                .extracting(StreamReport::rowsWritten)
                .containsExactly(1L, 1L);
        runManifests(manifests).assertSucceeded();
        assertThat(query("SELECT id FROM t ORDER BY id")).containsExactly("2", "10");
        assertThat(runManifests(manifests).assertSucceeded().cursor().files()).isEqualTo(2);
        runManifests(manifests.replace("mode: Append", "mode: Replace"))
                .assertFailed(2, ErrorCode.INVALID_SPEC, "go into the same table");
    }

    @Test
    void appliesModePerStream() throws Exception {
        putFile("a.csv", "id\n1\n");
        String manifests = Stream.of("t", "u", "v", "w")
                        .map(name -> Manifests.formatStream(name, "source", "files: {path: a.csv}"))
                        .collect(joining())
                + Manifests.formatSync("t", "target", "")
                        .replace(
                                "[{name: t}]",
                                "[{name: w, mode: Merge}, {name: t}, {name: u, incremental: false}, {name: v, mode: Replace}]");
        for (int run = 0; run < 2; run++) {
            runManifests(manifests).assertFailed(2, ErrorCode.PRIMARY_KEY_MISSING, "t/w", "spec.primaryKey");
        }
        assertThat(query("SELECT (SELECT count(*) FROM t), (SELECT count(*) FROM u), (SELECT count(*) FROM v)"))
                .containsExactly("1|2|1");
    }

    @Test
    void mergesLastRowOfLatestFile() throws Exception {
        Files.setLastModifiedTime(
                putFile("b.csv", "id,v\n1,old\n2,old\n1,new\n" + "3,old\n".repeat(50_000) + "3,new\n"),
                FileTime.fromMillis(1000));
        Files.setLastModifiedTime(putFile("a.csv", "v,id\nnew,2\nold,4\n"), FileTime.fromMillis(2000));
        Files.setLastModifiedTime(putFile("c.csv", "id,v\n4,new\n"), FileTime.fromMillis(2000));
        runLoad("Merge", PRIMARY_KEY, "").assertSucceeded();
        assertThat(queryRows()).containsExactly("1|new", "2|new", "3|new", "4|new");

        Files.setLastModifiedTime(putFile("c.csv", "id,v,tag\n1,again,t\n"), FileTime.fromMillis(0));
        Files.setLastModifiedTime(tempDirectory.resolve("in/b.csv"), FileTime.fromMillis(3000));
        assertThat(runLoad("Merge", PRIMARY_KEY, "").assertSucceeded().filesLoaded())
                .isEqualTo(1);
        assertThat(queryRows()).containsExactly("1|again|t", "2|new|null", "3|new|null", "4|new|null");
    }

    @Test
    void replacesOnlyRowsOfChangedFile() throws Exception {
        putFile("a.csv", "id\n1\n2\n");
        putFile("b?.csv", "id\n3\n");
        runLoad("Append", "", "").assertSucceeded();
        putFile("a.csv", "id\nx\n");
        runLoad("Append", "", "onFileChange: ReplaceRows")
                .assertFailed(3, ErrorCode.VALUE_TYPE_MISMATCH, "a.csv, line 2");
        putFile("a.csv", "id\n20\n");
        runLoad("Append", "", "").assertFailed(3, ErrorCode.LOADED_FILE_CHANGED, "has changed", "ReplaceRows");
        assertThat(query("SELECT id FROM t ORDER BY id")).containsExactly("1", "2", "3");
        runLoad("Append", "", "onFileChange: ReplaceRows").assertSucceeded();
        assertThat(query("SELECT id FROM t ORDER BY id")).containsExactly("3", "20");
        execute("UPDATE t SET _source_file = NULL");
        putFile("a.csv", "id\n200\n");
        runLoad("Append", "", "onFileChange: ReplaceRows")
                .assertFailed(2, ErrorCode.REPLACED_ROWS_NOT_FOUND, "its old rows cannot be replaced");
        execute("DROP TABLE t");
        runLoad("Append", "", "addSourceFile: false").assertSucceeded();
        putFile("a.csv", "id\n2000\n");
        runLoad("Append", "", "onFileChange: ReplaceRows")
                .assertFailed(2, ErrorCode.SOURCE_FILE_COLUMN_MISSING, "_source_file, which the table lacks");
    }

    @Test
    void widensOnlyInferredNumericColumns() throws Exception {
        DuckDbFiles.writeParquet(
                tempDirectory.resolve("in/a.parquet"),
                "SELECT 1 AS a, 9007199254740993 AS b, 0.5::FLOAT AS c, 2 AS declared");
        String stream = "columns: [{name: declared, type: int32}]";
        runLoad("Append", stream, "addSourceFile: false").assertSucceeded();
        putFile("b.csv", "a,b,c\n5000000000,1.5,0.1234567890123\n2,-0.125,1\n");
        runLoad("Append", stream, "onSchemaChange: Freeze")
                .assertFailed(3, ErrorCode.VALUE_OUT_OF_RANGE, "b.csv, line 2, column 'a'");
        assertThat(runLoad("Append", stream, "").assertSucceeded().warnings())
                .hasSize(3)
                .anyMatch(warning -> warning.matches("changed the type of column 'b' .* to decimal\\(38,3\\)"));
        assertThat(queryRows())
                .containsExactly(
                        "1|9007199254740993.000|0.5|2",
                        "2|-0.125|1.0|null".replace("1.0", formatDoubleOne()),
                        "5000000000|1.500|0.1234567890123|null");
        putFile("c.csv", "declared\n1.5\n");
        runLoad("Append", stream, "").assertFailed(3, ErrorCode.LOSSY_CONVERSION, "c.csv, line 2, column 'declared'");
        putFile("c.csv", "a\n007\n");
        runLoad("Append", stream, "").assertFailed(3, ErrorCode.NUMBER_LOOKS_LIKE_CODE, "leading zero");
    }

    @Test
    void preservesParsedValuesAfterWidening() throws Exception {
        DuckDbFiles.writeParquet(tempDirectory.resolve("in/a.parquet"), "SELECT 0.5::FLOAT AS p");
        runLoad("Append", "primaryKey: [p]", "addSourceFile: false").assertSucceeded();
        putFile("b.csv", "p\n19.99\n");
        runLoad("Append", "primaryKey: [p]", "").assertSucceeded();
        putFile("c.csv", "p\n0.123456789012\n");
        runLoad("Append", "primaryKey: [p]", "").assertSucceeded();

        assertThat(query("SELECT p FROM t ORDER BY 1")).containsExactly("0.123456789012", "0.5", "19.99");
    }

    @Test
    void normalizesDeclaredUuidAndTimeInMerge() throws Exception {
        String stream = "primaryKey: [id], latestBy: t, columns: [{name: id, type: uuid}, {name: t, type: time}]";
        putFile("a.csv", "id,t,v\naaaaaaaa-0000-0000-0000-000000000001,10:00:00.000,old\n");
        runLoad("Merge", stream, "").assertSucceeded();
        putFile("b.csv", "id,t,v\nAAAAAAAA-0000-0000-0000-000000000001,10:00,new\n");
        runLoad("Merge", stream, "").assertSucceeded();
        putFile("c.csv", "id,t,v\nnone,10:00,bad\n");
        runLoad("Merge", stream, "").assertFailed(3, ErrorCode.VALUE_TYPE_MISMATCH, "c.csv, line 2, column 'id'");

        assertThat(query("SELECT v FROM t")).containsExactly("new");
    }

    private String formatDoubleOne() throws SQLException {
        return query("SELECT CAST(1 AS double precision)").getFirst();
    }

    @Test
    void createsNothingWhenCreateTableIsFalse() throws Exception {
        putFile("a.csv", "id\n1\n");
        runManifests(Manifests.formatStream("t", "source", "files: {path: a.csv}")
                        + Manifests.formatSync("t", "target", "").replace("table: {}", "table: {createTable: false}"))
                .assertFailed(2, ErrorCode.TABLE_NOT_FOUND, "there is no", "createTable is false");
        assertThat(query("SELECT table_name FROM information_schema.tables WHERE table_schema IN ('main', 'public')"))
                .isEmpty();
    }

    @Test
    void treatsNotNullViolationAsBadRecord() throws Exception {
        execute("CREATE TABLE t (id integer NOT NULL, v text)");
        putFile("a.csv", "id,v\n1,a\n,b\n");
        runLoad("Append", "", "").assertFailed(3, ErrorCode.NULL_NOT_ALLOWED, "a.csv, line 3, column 'id'", "NOT NULL");
        assertThat(runLoad("Append", "", "onBadRecord: Skip").assertSucceeded().rowsRejected())
                .isEqualTo(1);
    }

    @Test
    void quotesIdentifiersInEveryMode() throws Exception {
        putFile("a.csv", "\"k\"\"; --\",%s ?,rank,place\n1,a,b,c\n1,d,e,f\n");
        String sync = Manifests.formatSync("t", "target", "").replace("[{name: t}]", "[{name: t, as: \"x'\\\"?%d\"}]");
        for (String mode : List.of("Merge", "Replace")) {
            runManifests(
                            Manifests.formatStream("t", "source", "files: {path: a.csv}, primaryKey: ['k\"; --']")
                                    + sync.replace("Append", "Merge"),
                            mode.equals("Merge") ? "--sync=t" : "--full-refresh")
                    .assertSucceeded();
            assertThat(query("SELECT * FROM \"x'\"\"?%d\"")).containsExactly("1|d|e|f");
        }
    }
}
