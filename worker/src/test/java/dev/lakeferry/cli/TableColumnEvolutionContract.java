package dev.lakeferry.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.testkit.Manifests;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Column changes that rewrite stored values, or that users make by hand, which a destination of files does not have. */
abstract class TableColumnEvolutionContract extends ColumnEvolutionContract {
    void renameZipToPostcode() throws SQLException {
        execute("ALTER TABLE t RENAME COLUMN zip TO postcode");
    }

    @Test
    void convertsEveryScalarToItsCanonicalTextWithoutNewRows() throws Exception {
        String values =
                "true,-7,1.0,0.00001,12345678.0,2031-03-25,08:30:00.25,2031-03-25T08:30:00.25,2031-03-25T08:30:00Z,12345678901234567890";
        List<String> names = List.of("a", "b", "c", "d", "e", "f", "g", "h", "i", "j");
        putFile("a.csv", "id,%s\n1,%s\n2,,,,,,,,,,\n".formatted(String.join(",", names), values));
        load("").assertSucceeded();

        load(names.stream().map("{name: %s, type: string}"::formatted).collect(joining(", ", "columns: [", "]")))
                .assertSucceeded();
        assertThat(query("SELECT %s FROM t ORDER BY id".formatted(String.join(",", names))))
                .containsExactly(values.replace("78.0", "78").replace(',', '|'), "null|".repeat(9) + "null");
    }

    @Test
    void convertsToADeclaredTypeThatHoldsEveryStoredValue() throws Exception {
        putFile("a.csv", "id,price,count,code,seen\n1,19.99,3,7,2031-03-25 08:30:00\n");
        load("files: {path: '*'}, columns: [{name: id, type: int64}]").assertSucceeded();
        putFile("b.csv", "id,price,count,code,seen\n2,0.5,4,8.25,2031-03-25 08:30:00+01:00\n");

        assertThat(
                        load("columns: [{name: price, type: 'decimal(6,2)'}, {name: count, type: int32}, {name: code, type: float64}, {name: seen, type: timestamptz}]")
                                .assertSucceeded()
                                .warnings())
                .hasSize(4)
                .allMatch(warning -> warning.startsWith("changed the type"));
        assertThat(select("price")).containsExactly("19.99", "0.50");
        assertThat(select("CAST(code * 100 AS integer) + count")).containsExactly("703", "829");
        assertThat(select("seen")).containsExactly("2031-03-25 08:30:00+00", "2031-03-25 07:30:00+00");
    }

    @Test
    void rejectsANumberIfWideningWouldChangeAStoredValue() throws Exception {
        putFile("a.csv", "id,x\n1,1.5e300\n");
        load("").assertSucceeded();
        putFile("b.csv", "id,x\n2,0.0123456789012345678\n");

        load("").assertFailed(3, "b.csv, line 2", "more digits than float64");
        assertThat(query("SELECT id FROM t WHERE x = 1.5e300")).containsExactly("1");
    }

    @Test
    void mergesByAKeyThatBecomesAString() throws Exception {
        String sync = Manifests.formatSync("t", "target", "").replace("Append", "Merge");
        String stream = "files: {path: '*'}, primaryKey: [zip], ";
        putFile("a.csv", "id,zip\n1,1067\n");
        runManifests(Manifests.formatStream("t", "source", stream) + sync).assertSucceeded();
        putFile("b.csv", "id,zip\n2,1067\n3,01067\n");
        runManifests(Manifests.formatStream("t", "source", stream + ZIP_AS_STRING) + sync)
                .assertSucceeded();
        assertThat(query("SELECT id, zip FROM t ORDER BY id")).containsExactly("2|1067", "3|01067");

        putFile("b.csv", "id,zip\n2,1068\n");
        runManifests(Manifests.formatStream("t", "source", stream) + sync, "--full-refresh")
                .assertSucceeded();
        assertThat(query("SELECT id, zip + 1 FROM t ORDER BY id")).containsExactly("1|1068", "2|1069");
    }

    private CliResult merge(String streamFields, String... arguments) throws IOException {
        return runManifests(
                Manifests.formatStream("t", "source", "files: {path: '*'}, " + streamFields)
                        + Manifests.formatSync("t", "target", "").replace("Append", "Merge"),
                arguments);
    }

    @Test
    void keepsOtherRowsWhenOneMergeConvertsAColumnAndUpdatesARow() throws Exception {
        putFile("a.csv", "id,zip,offset\n1,80331,0.0\n2,10115,1.5\n3,20095,-0.0\n");
        merge("primaryKey: [id]").assertSucceeded();
        putFile("b.csv", "id,zip,offset\n2,01067,n/a\n");

        merge("primaryKey: [id], columns: [{name: zip, type: string}, {name: offset, type: string}]")
                .assertSucceeded();

        assertThat(query("SELECT zip, \"offset\" FROM t ORDER BY id"))
                .containsExactly("80331|0.0", "01067|n/a", "20095|-0.0");
    }

    @ParameterizedTest
    @CsvSource({"'primaryKey: [seen]', 08", "'primaryKey: [id], latestBy: seen', 09"})
    void comparesTimestampsAsTextOnlyAfterAFullRefresh(String mergeFields, String updateHour) throws Exception {
        String stream = mergeFields + ", columns: [{name: seen, type: string}]";
        putFile("a.csv", "id,seen,note\n1,2031-03-25 08:00:00,old\n");
        merge(mergeFields).assertSucceeded();
        assertThat(merge(stream).assertSucceeded().warnings())
                .singleElement()
                .asString()
                .contains("keeps the type timestamp", "full refresh");
        putFile("b.csv", "id,seen,note\n1,2031-03-25 %s:00:00,new\n".formatted(updateHour));

        merge(stream).assertFailed(3, "would not read back unchanged", "full refresh");
        merge(stream, "--full-refresh").assertSucceeded();

        assertThat(select("note")).containsExactly("new");
    }

    @Test
    void convertsAFloatKeyToStringOnlyIfItsSourceTextIsKnown() throws Exception {
        putFile("a.csv", "id,known,unknown\n1,1.1,1\n2,2.5,2.5\n");
        load("").assertSucceeded();
        String columns =
                "primaryKey: [known, unknown], columns: [{name: known, type: string}, {name: unknown, type: string}]";
        assertThat(merge(columns).assertSucceeded().warnings())
                .hasSize(2)
                .anyMatch(warning -> warning.contains("'known'") && warning.contains("from float64 to string"))
                .anyMatch(warning -> warning.contains("'unknown' keeps the type float64"));
        putFile("b.csv", "id,known,unknown\n3,1.1,1\n");

        merge(columns).assertFailed(3, "column 'unknown'", "full refresh");
        merge(columns, "--full-refresh").assertSucceeded();

        assertThat(select("unknown")).containsExactly("2.5", "1");
    }

    @Test
    void keepsARenamedColumnStrict() throws Exception {
        putFile("a.csv", "id,zip,count\n1,80331,5\n");
        load("").assertSucceeded();
        renameZipToPostcode();
        putFile("b.csv", "id,zip,count\n2,00501,6\n");
        load("columns: [{name: postcode, from: zip}]").assertFailed(3, "column 'postcode'", "leading zero");

        load("columns: [{name: postcode, from: zip, type: string}]").assertSucceeded();
        assertThat(select("postcode")).containsExactly("80331", "00501");
    }
}
