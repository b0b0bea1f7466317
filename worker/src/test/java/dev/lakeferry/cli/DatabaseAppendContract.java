package dev.lakeferry.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.protocol.FailedFile;
import dev.lakeferry.protocol.StreamReport;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Contract tests of {@code mode: Append} for SQL databases, which have constraints, defaults and ledger tables. */
abstract class DatabaseAppendContract extends AppendContract {
    @ParameterizedTest
    @ValueSource(strings = {"SELECT 1", "CREATE TABLE t (id bigint)"})
    void keepsFileRejectedUntilFileOrStreamChanges(String table) throws Exception {
        execute(table);
        putFile("a.csv", "id\n1\n");
        putFile("b.csv", "id,stray\nK9,x\n2,y,z\n");
        putFile("c.parquet", "not Parquet");
        putFile("d.csv", "id\n4\n");
        Files.writeString(tempDirectory.resolve("in/e.csv"), "id\n5\u00a0\n", ISO_8859_1);
        String skip = "onBadFile: Skip, addSourceFile: false";

        for (long loaded : List.of(2L, 0L, 0L)) {
            StreamReport report = runLoad(ALL_FILES, skip).assertSucceeded();
            assertThat(report)
                    .extracting(StreamReport::filesLoaded, StreamReport::filesFailed)
                    .containsExactly(loaded, 3L);
            assertThat(report.failedFiles())
                    .extracting(FailedFile::path)
                    .containsExactlyInAnyOrder("b.csv", "c.parquet", "e.csv");
        }
        assertThat(query("SELECT t.*, id + 1 FROM t ORDER BY id")).containsExactly("1|2", "4|5");

        // A file that is not read again keeps the message that is stored for it.
        execute("UPDATE _lakeferry_rejected SET message = 'remembered'");
        putFile("b.csv", "id\n2\n");
        assertThat(runLoad(ALL_FILES, skip).assertSucceeded().failedFiles())
                .extracting(FailedFile::message)
                .containsExactly("remembered", "remembered");
        assertThat(runLoad("files: {path: '*', encoding: latin1, csv: {nullValues: [\"5\\u00a0\"]}}", skip)
                        .assertSucceeded()
                        .failedFiles())
                .singleElement()
                .asString()
                .contains("the Parquet magic bytes are missing");
        assertThat(query("SELECT (SELECT count(*) FROM t), count(*) FROM _lakeferry_rejected"))
                .containsExactly("4|1");
        runLoad(ALL_FILES, "").assertFailed(3, ErrorCode.CORRUPT_FILE, "c.parquet");
    }

    @Test
    void skipsFileThatViolatesConstraint() throws Exception {
        execute("CREATE TABLE t (id bigint PRIMARY KEY)");
        putFile("a.csv", "id\n1\n");
        putFile("b.csv", "id\n2\n1\n");
        putFile("c.csv", "id\n3\n");
        assertThat(runLoad(ALL_FILES, "onBadFile: Skip").assertSucceeded().failedFiles())
                .singleElement()
                .asString()
                .contains("b.csv", "rejected the rows");
        assertThat(query("SELECT id FROM t ORDER BY id")).containsExactly("1", "3");
    }

    @Test
    void recordsEmptyFilesAndLoadsLaterContent() throws Exception {
        putFile("0.csv", "");
        assertThat(runLoad().assertSucceeded().filesLoaded()).isEqualTo(1);
        putFile("a.csv", "id\n");
        putFile("b.csv", "id\n7\n");
        assertThat(runLoad().assertSucceeded())
                .extracting(StreamReport::filesLoaded, StreamReport::rowsWritten)
                .containsExactly(2L, 1L);
        assertThat(runLoad().assertSucceeded().filesSkipped()).isEqualTo(3);
        putFile("0.csv", "id\n8\n");
        runLoad().assertSucceeded();
        assertThat(query("SELECT sum(id) FROM t")).containsExactly("15");
    }

    @Test
    void preservesExistingTypesDefaultsAndConstraints() throws Exception {
        execute(
                "CREATE TABLE t (id smallint PRIMARY KEY, price numeric(4,2), kind text DEFAULT 'plain', seen timestamp(3))");
        putFile("a.csv", "price,id\n1.5,01\n");
        putFile("b.csv", "id,kind\n2,\n");
        putFile("c.csv", "id\n3\n1\n");
        putFile("d.csv", "id\n4\n");
        runLoad().assertFailed(3, ErrorCode.ROWS_REJECTED, "c.csv: ");
        assertThat(query("SELECT id, price, kind FROM t ORDER BY id")).containsExactly("1|1.50|plain", "2|null|null");
        putFile("c.csv", "id\n40000\n");
        runLoad()
                .assertFailed(
                        3,
                        ErrorCode.COLUMN_CONSTRAINT_VIOLATED,
                        "c.csv, line 2, column 'id': '40000' is outside the column's range");
        putFile("c.csv", "id,price\n3,1.005\n");
        runLoad().assertFailed(3, ErrorCode.LOSSY_CONVERSION, "'1.005' has more digits than decimal(4,2) keeps");
        putFile("c.csv", "id,seen\n3,2024-01-02 10:00:00.0001\n");
        runLoad().assertFailed(3, ErrorCode.COLUMN_CONSTRAINT_VIOLATED, "finer fraction of a second");
        putFile("c.csv", "id,seen\n3,01/02/2024 10:00\n");
        runLoad().assertFailed(3, ErrorCode.AMBIGUOUS_DATE, "files.timestampFormat");
    }

    @Test
    void resetsLedgerOnlyForDroppedOrRecreatedEmptyTable() throws Exception {
        putFile("a.csv", "id\n1\n");
        runLoad().assertSucceeded();
        execute("CREATE TABLE restored AS SELECT * FROM t; DROP TABLE t; ALTER TABLE restored RENAME TO t");
        assertThat(runLoad().assertSucceeded().filesLoaded()).isZero();
        execute("TRUNCATE t");
        assertThat(runLoad().assertSucceeded().filesLoaded()).isZero();
        execute("DROP TABLE t; CREATE TABLE t (id integer)");
        assertThat(runLoad().assertSucceeded().filesLoaded()).isEqualTo(1);
        execute("DROP TABLE t");
        assertThat(runLoad().assertSucceeded().filesLoaded()).isEqualTo(1);
        assertThat(query("SELECT id FROM t")).containsExactly("1");
    }

    @Test
    void rejectsNewerStateFormat() throws Exception {
        putFile("a.csv", "id\n1\n");
        runLoad().assertSucceeded();
        execute("UPDATE _lakeferry_state SET format_version = 3");
        runLoad().assertFailed(2, ErrorCode.STATE_VERSION_UNSUPPORTED, "format version 3", "Upgrade");
    }

    @Test
    void createsNoTableFromOnlyBadRecords() throws Exception {
        putFile("a.jsonl", "nonsense\n");
        assertThat(runLoad(ALL_FILES, "onBadRecord: Skip, onBadFile: Skip")
                        .assertSucceeded()
                        .filesFailed())
                .isEqualTo(1);
        putFile("b.jsonl", "{\"id\":1}\n");
        assertThat(runLoad(ALL_FILES, "onBadRecord: Skip, onBadFile: Skip")
                        .assertSucceeded()
                        .rowsRejected())
                .isZero();
        assertThat(query("SELECT id FROM t")).containsExactly("1");
    }
}
