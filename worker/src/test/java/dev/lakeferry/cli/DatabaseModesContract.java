package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.testkit.Manifests;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** Contract tests of the sync modes for tables with keys, defaults, check constraints and views. */
abstract class DatabaseModesContract extends ModesContract {
    /** Returns the DDL clause that declares a column generated from {@code expression}. */
    abstract String formatGeneratedClause(String expression);

    @Test
    void preservesDefaultsKeyAndViewOnReplace() throws Exception {
        execute(
                "CREATE TABLE t (id integer PRIMARY KEY, v text, tag text DEFAULT 'd'); CREATE VIEW seen AS SELECT * FROM t; INSERT INTO t VALUES (1, 'old', 'x'), (9, 'old', 'x')");
        putFile("a.csv", "id,v\n1,new\n");
        putFile("b.csv", "v,id\nnew,2\n");
        for (int run = 0; run < 2; run++) {
            assertThat(runLoad("Replace", "", "").assertSucceeded().filesLoaded())
                    .isEqualTo(2);
        }
        assertThat(query("SELECT * FROM seen ORDER BY id")).containsExactly("1|new|d", "2|new|d");
    }

    @Test
    void leavesTableUnchangedOnFailedOrEmptyReplace() throws Exception {
        execute(
                "CREATE TABLE t (id integer, v text CONSTRAINT no_x CHECK (v <> 'x')); INSERT INTO t VALUES (1, 'old')");
        runLoad("Replace", "", "").assertFailed(3, ErrorCode.EMPTY_REPLACEMENT, "no rows", "allowEmpty");
        putFile("a.csv", "id,v\n");
        runLoad("Replace", "", "").assertFailed(3, ErrorCode.EMPTY_REPLACEMENT, "no rows", "allowEmpty");
        putFile("a.csv", "id,v,more\n2,new,m\n");
        putFile("b.csv", "id,v\n3,x\n");
        putFile("c.csv", "id,v\n4,new\n");
        runLoad("Replace", "", "onBadFile: Skip")
                .assertFailed(3, ErrorCode.ROWS_REJECTED, "b.csv: the table", ".t rejected", "onstraint");
        putFile("b.csv", "id,v\n3\n");
        runLoad("Replace", "", "onBadFile: Skip").assertFailed(3, ErrorCode.MALFORMED_RECORD, "b.csv, line 2");
        assertThat(queryRows()).containsExactly("1|old");

        putFile("a.csv", "id,v\n");
        Files.delete(tempDirectory.resolve("in/b.csv"));
        Files.delete(tempDirectory.resolve("in/c.csv"));
        runLoad("Replace", "", "allowEmpty: true").assertSucceeded();
        assertThat(queryRows()).isEmpty();
    }

    @Test
    void comparesLatestByWithStoredRowsAndKeepsOtherColumns() throws Exception {
        execute(
                "CREATE TABLE t (a integer, b text, n integer, v text, mine text DEFAULT 'd', PRIMARY KEY (a, b)); "
                        + "INSERT INTO t VALUES (1, 'x', 5, 'stored', 'm'), (1, 'y', 5, 'stored', 'm'), (2, 'x', NULL, 'stored', 'm'), (3, 'x', 5, 'stored', 'm')");
        putFile(
                "a.csv",
                "a,b,seq,v\n1,x,4,older\n1,y,7,newest\n1,y,6,newer\n1,y,,none\n2,x,1,newer\n3,x,5,tie\n4,x,,added\n");
        runLoad("Merge", "latestBy: seq, columns: [{name: n, from: seq}]", "").assertSucceeded();
        assertThat(queryRows())
                .containsExactly(
                        "1|x|5|stored|m", "1|y|7|newest|m", "2|x|1|newer|m", "3|x|5|tie|m", "4|x|null|added|d");
    }

    @Test
    void treatsAbsentJsonKeyAsNullRegardlessOfPosition() throws Exception {
        execute("CREATE TABLE t (id integer, v text DEFAULT 'd')");
        putFile("a.jsonl", "{\"id\":1}\n".repeat(100_000) + "{\"id\":2,\"v\":\"x\"}\n{\"id\":1}\n");
        putFile("b.jsonl", "{\"id\":3}");
        runLoad("Append", "", "").assertSucceeded();
        assertThat(query("SELECT DISTINCT * FROM t ORDER BY id")).containsExactly("1|null", "2|x", "3|d");
    }

    @Test
    void leavesSequenceAndGeneratedColumnsToDatabase() throws Exception {
        execute(
                "CREATE SEQUENCE s; CREATE TABLE t (n integer DEFAULT nextval('s'), id integer, twice integer %s, v text)"
                        .formatted(formatGeneratedClause("id * 2")));
        putFile("a.csv", "id,twice,v\n1,7,a\n");
        assertThat(runLoad("Merge", PRIMARY_KEY, "").assertSucceeded().warnings())
                .singleElement()
                .asString()
                .contains("[twice]", "computes");
        putFile("b.txt", "1,b\n5,c\n");
        runManifests(Manifests.formatStream("t", "source", "files: {path: 'b.txt#csv_headless'}, " + PRIMARY_KEY)
                        + Manifests.formatSync("t", "target", "").replace("Append", "Merge"))
                .assertSucceeded();
        assertThat(queryRows()).containsExactly("1|1|2|b", "2|5|10|c");
    }
}
