package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.testkit.Gzip;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tells headers, titles, comments, units and footers from data. In the CSV texts, a tilde is a line end. */
class CsvLayoutTest extends PreviewTestBase {
    private void putCsv(String csv) {
        putFile("a.csv", csv.replace('~', '\n') + "\n");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            0.0e+00,1.0e+00~2.0e+00,3.0e+00 => header: Generated => header: FromFile => 2 => 1
            1,Ann~2,Bob => header: Generated => header: FromFile => 2 => 1
            Ann,34,1.5~Bob,28,2.5 => header: Generated => header: FromFile => 2 => 1
            Ann,1990~Bob,1985 => header: Generated => header: FromFile => 2 => 1
            a,1,2,3~b,4,5,6 => header: Generated => header: FromFile => 2 => 1
            2024-01-31,NA~2024-02-01,5 => header: Generated => header: FromFile => 2 => 1
            ann@example.com,Ann~bob@example.com,Bob => header: Generated => header: FromFile => 2 => 1
            17,A5~4,23~9,6 => header: Generated => header: FromFile => 3 => 2
            7,Ann => header: Generated => header: FromFile => 1 => 0
            Office,,~Travel report,,~Name,Trip,Place~Ada,Visit,Oslo => skipRowsBeforeHeader: 2 => skipRowsBeforeHeader: 0 => 1 => 3
            Report,~Name,Place~Ada,Oslo => skipRowsBeforeHeader: 1 => skipRowsBeforeHeader: 0 => 1 => 2
            Report,,~country,2020,2021~DE,1.5,2.5 => skipRowsBeforeHeader: 1 => skipRowsBeforeHeader: 0 => 1 => 2
            Report,March,,~Name,Trip,Place,Note~Ada,Visit,Oslo,x => skipRowsBeforeHeader: 1 => skipRowsBeforeHeader: 0 => 1 => 2
            Report~Name;Place~Ada;Oslo => skipRowsBeforeHeader: 1 => skipRowsBeforeHeader: 0 => 1 => 2
            `# exported by Ann,monthly~name,city~Ada,Oslo` => commentPrefix: '#' => commentPrefix: '' => 1 => 2
            id,amount~1,5~# checked,by Ann~2,6 => commentPrefix: '#' => commentPrefix: '' => 2 => 3
            name,amount~a,5~#checked,by Ann~b,6 => commentPrefix: '#' => commentPrefix: '' => 2 => 3
            name,city~a,Oslo~# checked,by Ann~b,Rome => commentPrefix: '#' => commentPrefix: '' => 2 => 3
            id,amount~1,5~----,----~2,6 => commentPrefix: '--' => commentPrefix: '' => 2 => 3
            id,name~--,----~1,Ann => skipRowsAfterHeader: 1 => skipRowsAfterHeader: 0 => 1 => 2
            name,weight~,kg~Ann,60 => skipRowsAfterHeader: 1 => skipRowsAfterHeader: 0 => 1 => 2
            time,speed,heat~UTC,m/s,°C~10:00,1.5,20~11:00,2,21 => skipRowsAfterHeader: 1 => skipRowsAfterHeader: 0 => 2 => 3
            x,y~Länge,Breite~1,2~3,4 => skipRowsAfterHeader: 1 => skipRowsAfterHeader: 0 => 2 => 3
            id,day,name,amount~1,2024-01-31,a,1000~2,2024-02-01,b,262.50~Total,,,1262.50 => skipFooterRows: 1 => skipFooterRows: 0 => 2 => 3
            name,city,amount~a,Oslo,1~b,Rome,2~Grand total,,9~,,~ => skipFooterRows: 1 => skipFooterRows: 0 => 2 => 3
            name;amount~a;1.000,5~b;2,25~Summe;1.002,75 => skipFooterRows: 1 => skipFooterRows: 0 => 2 => 3
            name,amount~a,1~b,2~c,4~,7 => skipFooterRows: 1 => skipFooterRows: 0 => 3 => 4
            id,amount~1,5~Subtotal,5~2,6 => commentPrefix: Subtotal => commentPrefix: '' => 2 => 3
            name,city,amount~a,Oslo,1~b,Rome,2~TOTAL,,3~Checked by Ann,, => skipFooterRows: 2 => skipFooterRows: 0 => 2 => 4
            name,amount~a,1~Source: a survey, => skipFooterRows: 1 => skipFooterRows: 0 => 1 => 2
            """)
    void rejectsAnAmbiguousRowUntilAnOptionClassifiesIt(
            String csv, String option, String oppositeOption, int rowCount, int oppositeRowCount) {
        putCsv(csv);

        runPreview("").assertFailed(3, "a.csv, line ", "files.csv." + option.substring(0, option.indexOf(':')));
        assertThat(countRows(option)).isEqualTo(rowCount);
        assertThat(countRows(oppositeOption)).isEqualTo(oppositeRowCount);
    }

    private long countRows(String csvOptions) {
        CliResult preview = runPreview("csv: {%s}".formatted(csvOptions));
        assertThat(preview.status()).as(preview.err()).isZero();
        return preview.out().lines().count();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "country,2020,2021~DE,1.5,2.5",
                "country,2020,2021~DE,1999,2005~FR,1950,1900",
                "country,2020~DE,83",
                "country,1/22/20,1/23/20~DE,0,4",
                ",0,1~0,5,7~1,6,9",
                "item,10,25,50~a,1.5,2.5,3.5",
                "id,1,2~7,5,6",
                "1,2,3,sum~5,1,2,8",
                "company,revenue~Shell,5~BP,4~Total,7",
                "company,country,revenue~Shell,UK,5~Total,FR,5",
                "company,revenue,profit~Shell,5,1~BP,4,2~Total,7,",
                "name,amount~Total,3~a,1~b,2",
                "region,year,amount~a,2020,1~b,2020,2~Total,2020,3~a,2021,4",
                "color,name~#ff0000,red~#fff,white",
                "ticket,hours~#12,1~#A-13,2~14,3",
                "tag,uses~#java,1~#new year,2~plain,3",
                "metric,value~# of users,15~revenue,3",
                "id,name~1,a~#N/A,b",
                "id,name~1,a~\"# quoted\",b",
                "#,name~1,Ann",
                "#id,name~1,Ann",
                "#name,city~Ann,Oslo",
                "#ticket,title~#12,Crash",
                "# x,y~1,2~3,4",
                "name,score,rank~Ann,pending,pending~Bob,5,1",
                "name,low,high~Ann,<5,n/a~Bob,5,9",
                "a,b~-,-~1,2",
                "id,name,~1,a,~2,b,note",
                "tags~a;b~c;d;e~f"
            })
    void loadsEveryRowOfOrdinaryData(String csv) {
        putCsv(csv);

        assertThat(countRows("")).isEqualTo(csv.split("~").length - 1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "#TYPE System.IO.FileInfo~\"name\",\"size\"~\"a\",\"1\"",
                "# units: ppm, monthly~name,size~a,1",
                "# one, two, three~#~# an open,\"quote~~name;size~a;1",
                "#comment~name,size~a,1",
                "# exported by Ann,monthly~name,size~a,1"
            })
    void skipsCommentsAboveTheHeader(String csv) {
        putCsv(csv);

        assertThat(previewRows()).isEqualTo("{'name':'a','size':1}");
        assertThat(runPreview("", "", "table").out()).contains("commentPrefix: '#'");
    }

    @Test
    void skipsMoreCommentsThanFitInOneBuffer() {
        putCsv("# a comment~".repeat(30_000) + "#id,name~1,a~2");

        runPreview("").assertFailed(3, ErrorCode.MALFORMED_RECORD, "line 30003", "files.csv.allowShortRows");
    }

    @Test
    void ignoresACommentPrefixInsideAQuotedField() {
        putCsv("// top~id,note~1,\"a~// b\"~" + "// \"open~".repeat(40_000) + "2,c~// end");

        assertThat(previewRows("csv: {commentPrefix: //}", ""))
                .isEqualTo("{'id':1,'note':'a\\n// b'} {'id':2,'note':'c'}");
    }

    @Test
    void loadsMissingLastFieldsAsNullOnlyWithAllowShortRows() {
        putCsv("id,name,note~1,a~2,b,x~3");

        runPreview("").assertFailed(3, ErrorCode.MALFORMED_RECORD, "line 2", "files.csv.allowShortRows");
        assertThat(previewRows("csv: {allowShortRows: true}", ""))
                .isEqualTo(
                        "{'id':1,'name':'a','note':null} {'id':2,'name':'b','note':'x'} {'id':3,'name':null,'note':null}");
        putCsv("1~2~3,x");
        assertThat(previewRows("csv: {allowShortRows: true, header: Generated}", ""))
                .endsWith("{'f0':3,'f1':'x'}");
        putCsv("id,name~1,a,x");
        runPreview("csv: {allowShortRows: true}")
                .assertFailed(3, ErrorCode.MALFORMED_RECORD, "line 2: the row has 3 fields");
    }

    @Test
    void skipsARepeatedHeaderOnlyWhereItCannotBeData() {
        putCsv("id,name~1,a~id,name~2,b");
        assertThat(previewRows()).isEqualTo("{'id':1,'name':'a'} {'id':2,'name':'b'}");

        putCsv("\uFEFF\"id\",name~1,a~\uFEFF\"id\",name~2,b");
        assertThat(previewRows()).isEqualTo("{'id':1,'name':'a'} {'id':2,'name':'b'}");

        putCsv("name,city~a,Oslo~name,city~b,Rome");
        runPreview("").assertFailed(3, ErrorCode.MALFORMED_RECORD, "line 3: the row repeats the header");
        assertThat(countRows("skipRowsAfterHeader: 0")).isEqualTo(3);
    }

    @Test
    void findsTheFooterOfALargeCompressedFile() throws IOException {
        String rows = "name,amount\r" + "\"a\rb\",2\r".repeat(50_000);
        Files.write(resolveInputPath("a.csv"), Gzip.compress(rows + "Total,100000\r"));
        runPreview("").assertFailed(3, ErrorCode.MALFORMED_RECORD, "line 100002", "files.csv.skipFooterRows");

        Files.write(resolveInputPath("a.csv"), Gzip.compress(rows + "Total,100000\r\r\"two\rlines\"\r\r"));
        assertThat(runPreview("csv: {skipFooterRows: 2}").out().lines())
                .hasSize(50_000)
                .containsOnly("{\"name\":\"a\\rb\",\"amount\":2}");
    }
}
