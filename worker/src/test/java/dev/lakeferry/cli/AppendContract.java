package dev.lakeferry.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.stream.CursorStatus;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.io.context.ContextOverrides;
import dev.lakeferry.protocol.RunOutcome;
import dev.lakeferry.protocol.StreamReport;
import dev.lakeferry.testkit.Manifests;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Contract tests of {@code mode: Append} for every table destination. */
abstract class AppendContract extends BadDataContract {
    @RegisterExtension
    final ContextOverrides context = new ContextOverrides();

    @Test
    void loadsEachFileOnceRegardlessOfModificationTime() throws Exception {
        Files.setLastModifiedTime(putFile("b.csv", "id\n2\n"), FileTime.from(Instant.parse("2027-01-01T10:05:00Z")));
        assertThat(runLoad().assertSucceeded())
                .isEqualTo(new StreamReport(
                        "t",
                        1,
                        0,
                        1,
                        0,
                        0,
                        0,
                        0,
                        List.of(),
                        0,
                        List.of(),
                        5,
                        CursorStatus.ofFiles(1, "b.csv", "2027-01-01T10:05:00Z"),
                        List.of(),
                        null,
                        null));
        Files.setLastModifiedTime(putFile("a.csv", "id\n1\n"), FileTime.from(Instant.parse("2027-01-01T10:00:00Z")));
        assertThat(runLoad().assertSucceeded())
                .isEqualTo(new StreamReport(
                        "t",
                        1,
                        1,
                        1,
                        0,
                        0,
                        0,
                        0,
                        List.of(),
                        0,
                        List.of(),
                        5,
                        CursorStatus.ofFiles(2, "b.csv", "2027-01-01T10:05:00Z"),
                        List.of(),
                        null,
                        null));
        assertThat(runLoad("files: {path: '**'}", "").assertSucceeded().filesLoaded())
                .isZero();
        assertThat(query("SELECT id, _source_file FROM t ORDER BY id"))
                .containsExactly("1|" + tempDirectory.resolve("in/a.csv"), "2|" + tempDirectory.resolve("in/b.csv"));
    }

    @Test
    void commitsExactlyTheGroupsBeforeABadFile() throws Exception {
        putFile("0.csv", "id\n0\n");
        runLoad().assertSucceeded();
        context.setParallelism(3);
        context.setMaxGroupBytes(1);
        for (int id = 1; id <= 6; id++) {
            putFile(id + ".csv", id == 5 ? "id\n5,\"\n" : "id\n%d\n".formatted(id));
        }
        runLoad().assertFailed(3, ErrorCode.MALFORMED_RECORD, "5.csv");
        assertThat(query("SELECT id FROM t ORDER BY id")).containsExactly("0", "1", "2", "3", "4");

        putFile("5.csv", "id\n5\n");
        assertThat(runLoad().assertSucceeded().filesLoaded()).isEqualTo(2);
        assertThat(query("SELECT id FROM t ORDER BY id")).containsExactly("0", "1", "2", "3", "4", "5", "6");
    }

    @Test
    void storesEveryTypeUnchanged() throws Exception {
        putFile("a.csv", """
                b,i,l,f,d,n,w,s,day,tm,ts,tz,u,j
                true,-7,9223372036854775807,0.1,-1e-300,-0.05,12345678901234567890.5,"é,""😀",0001-01-01,23:59:59.999999,1969-12-31 23:59:59.5,2024-01-02T10:00:00+02:00,f23e4567-e89b-12d3-a456-426614174000,"{""a"": 1}"
                "",,,,,,,"",,,,,,
                """);
        String types =
                "b boolean;i int32;l int64;f float32;d float64;n decimal(5,2);w decimal(38,1);s string;day date;tm time;ts timestamp;tz timestamptz;u uuid;j json";
        String columns = Arrays.stream(types.split(";"))
                .map(column -> "{name: '%s'}".formatted(column.replace(" ", "', type: '")))
                .collect(joining(","));
        runLoad("files: {path: a.csv}, columns: [%s]".formatted(columns), "addSourceFile: false")
                .assertSucceeded();
        assertThat(query("""
                SELECT i, l, n, w, s, u, j FROM t WHERE b AND f = CAST('0.1' AS real) AND d = CAST('-1e-300' AS double precision)
                  AND day = DATE '0001-01-01' AND tm = TIME '23:59:59.999999' AND ts = TIMESTAMP '1969-12-31 23:59:59.5'
                  AND tz = TIMESTAMPTZ '2024-01-02 08:00:00+00'"""))
                .containsExactly(
                        "-7|9223372036854775807|-0.05|12345678901234567890.5|é,\"😀|f23e4567-e89b-12d3-a456-426614174000|{\"a\": 1}");
        assertThat(query("SELECT * FROM t WHERE b IS NULL")).containsExactly("null|".repeat(7) + "|null".repeat(6));
    }

    @Test
    void storesDeclaredStringsVerbatim() throws Exception {
        putFile("a.csv", "day,code\n2031-02-03,00420\n");
        assertThat(runLoad(
                                "files: {path: a.csv}, columns: [{name: day, type: string}, {name: zip, from: code}, {name: typo}]",
                                "")
                        .assertSucceeded()
                        .warnings())
                .containsExactly("the source lacks the declared column 'typo'");
        assertThat(query("SELECT day || '!', zip, typo FROM t")).containsExactly("2031-02-03!|00420|null");
    }

    @Test
    void matchesColumnsByNameAndAddsNewOnes() throws Exception {
        putFile("a.csv", "id,name\n1,x\n");
        putFile("b.csv", "NAME;extra;Id\ny;1,5;2\n");
        runLoad().assertSucceeded();
        putFile("c.csv", "later,id\n2024-01-02,3\n");
        assertThat(runLoad().assertSucceeded().warnings())
                .singleElement()
                .asString()
                .contains("added the columns [later]");
        assertThat(query("SELECT id, name, extra, later + 1 FROM t ORDER BY id"))
                .containsExactly("1|x|null|null", "2|y|1.5|null", "3|null|null|2024-01-03");
    }

    @Test
    void widensNewColumnForLateValueAndPreservesText() throws Exception {
        putFile("a.csv", generateNumberedCsv("id,price,late", 300_000, ",1.50,") + "K9,2,5\n");
        assertThat(runLoad().assertSucceeded().rowsWritten()).isEqualTo(300_001);
        assertThat(query("SELECT count(DISTINCT id), max(id), sum(late) FROM t"))
                .containsExactly("300001|K9|5");

        execute("DROP TABLE t");
        putFile("a.csv", generateNumberedCsv("id,price", 300_000, ",1.50"));
        putFile("b.csv", "id,price\n0,free\n");
        runLoad().assertSucceeded();
        assertThat(query("SELECT price, count(*) FROM t GROUP BY price ORDER BY price"))
                .containsExactly("1.50|300000", "free|1");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 300_000})
    void stopsAtBadFileWithoutCommittingItsRows(int rowsBeforeError) throws Exception {
        putFile("a.csv", "k,v\n-1,x\n");
        putFile("b.csv", generateNumberedCsv("k,stray", rowsBeforeError, ",y") + "2,y,z\n");
        putFile("c.csv", "k,v\n-3,x\n");
        CliResult failed = runLoad()
                .assertFailed(
                        3,
                        ErrorCode.MALFORMED_RECORD,
                        "b.csv, line %d: the row has 3 fields".formatted(rowsBeforeError + 2));
        assertThat(failed.parseReport().outcome()).isEqualTo(RunOutcome.FAILED);
        assertThat(failed.parseReport().streams().getFirst().rowsWritten()).isEqualTo(1);
        assertThat(query("SELECT * FROM t")).containsExactly("-1|x|" + tempDirectory.resolve("in/a.csv"));

        putFile("b.csv", "k,v\n-2,x\n");
        runLoad().assertSucceeded();
        assertThat(query("SELECT k FROM t ORDER BY k")).containsExactly("-3", "-2", "-1");
    }

    @Test
    void quotesSpecialCharactersInIdentifiers() throws Exception {
        putFile("it's?.csv", "\"a\"\"); DROP TABLE x; --\",select,?,{fn x}\n1,2,3,4\n");
        String manifests = Manifests.formatStream("t", "source", "files: {path: '*.csv'}")
                + Manifests.formatResource(
                        "Sync",
                        "t",
                        "streams: [{name: t, as: 'T\"?; --', namespace: \"s'?%s\"}], destination: {connectionRef: {name: target}, table: {}}, mode: Append");
        runManifests(manifests).assertSucceeded();
        assertThat(runManifests(manifests).assertSucceeded().filesSkipped()).isEqualTo(1);
        assertThat(
                        query(
                                "SELECT \"a\"\"); DROP TABLE x; --\", \"select\", \"?\", \"{fn x}\" FROM \"s'?%s\".\"T\"\"?; --\""))
                .containsExactly("1|2|3|4");
    }

    @Test
    void continuesOtherStreamsAfterFailure() throws Exception {
        putFile("a.csv", "k\n1,2\n");
        putFile("b.csv", "k\n1\n");
        CliResult run = runManifests(
                Manifests.formatStream("bad", "source", "files: {path: a.csv}")
                        + Manifests.formatStream("good-one", "source", "files: {path: b.csv}")
                        + Manifests.formatResource(
                                "Sync",
                                "t",
                                "streams: [{name: bad}, {name: good-one, namespace: raw}], destination: {connectionRef: {name: target}, table: {}}, mode: Append"));
        assertThat(run.assertFailed(3, ErrorCode.MALFORMED_RECORD, "a.csv, line 2")
                        .parseReport()
                        .streams())
                .extracting(StreamReport::rowsWritten)
                .containsExactly(0L, 1L);
        assertThat(query("SELECT k FROM raw.good_one")).containsExactly("1");
    }

    @Test
    void loadsFilesAcrossMultipleCommits() throws Exception {
        for (int i = 1; i <= 2100; i++) {
            putFile("%04d.csv".formatted(i), "id\n" + i + "\n");
            if (i == 1050) {
                assertThat(runLoad().assertSucceeded().filesLoaded()).isEqualTo(1050);
            }
        }
        assertThat(runLoad().assertSucceeded())
                .extracting(StreamReport::filesLoaded, StreamReport::filesSkipped)
                .containsExactly(1050L, 1050L);
        assertThat(query("SELECT count(*), count(DISTINCT id) FROM t")).containsExactly("2100|2100");
    }
}
