package dev.lakeferry.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.testkit.Manifests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreviewCommandTest {
    @TempDir
    Path tempDirectory;

    @ParameterizedTest
    @CsvSource(delimiterString = " : ", quoteCharacter = '`', textBlock = """
            1| -2 | : int64 : 1|-2|null
            7|007 : string : "7"|"007"
            +4930123|+331234 : string : "+4930123"|"+331234"
            12345678901234567890|1 : decimal(38,0) : 12345678901234567890|1
            1234567890123456789012345678901234567890 : string : "1234567890123456789012345678901234567890"
            1|2.5|1e3|NaN : float64 : 1.0|2.5|1000.0|"NaN"
            9007199254740993|0.5 : decimal(38,1) : 9007199254740993.0|0.5
            0.1234567890123456789 : decimal(38,19) : 0.1234567890123456789
            TRUE|false : boolean : true|false
            NO|yes : string : "NO"|"yes"
            1,5|1.234|1.234,25 : float64 : 1.5|1234.0|1234.25
            1.5|1.234|1,234 : float64 : 1.5|1.234|1234.0
            1.234|2.345 : string : "1.234"|"2.345"
            1,234|999 : string : "1,234"|"999"
            1,5|1.5 : string : "1,5"|"1.5"
            192.168.100.200|10.100.100.100 : string : "192.168.100.200"|"10.100.100.100"
            555 123 456 : string : "555 123 456"
            01/02/2024|25/02/2024 : date : "2024-02-01"|"2024-02-25"
            01/02/2024|02/25/2024 : date : "2024-01-02"|"2024-02-25"
            01/02/2024|03/04/2024 : string : "01/02/2024"|"03/04/2024"
            01/02/2024|25/02/2024|02/25/2024 : string : "01/02/2024"|"25/02/2024"|"02/25/2024"
            2024-01-02|2024-01-02 10:00 : timestamp : "2024-01-02T00:00:00"|"2024-01-02T10:00:00"
            2024-01-02T10:00:00+02:00 : timestamptz : "2024-01-02T08:00:00Z"
            2024-01-02T10:00:00Z|2024-01-02T10:00:00 : string : "2024-01-02T10:00:00Z"|"2024-01-02T10:00:00"
            2024-01-02T10:00:00.123456789 : string : "2024-01-02T10:00:00.123456789"
            10:15:00 : time : "10:15:00"
            10:15 : string : "10:15"
            | : string : null|null
            """)
    void infersOnlyLosslessTypes(String values, String type, String expected) throws IOException {
        Path file = Files.writeString(tempDirectory.resolve("a.csv"), "k;v\nx;" + values.replace("|", "\nx;") + "\n");
        assertThat(CliResult.run("preview", file).out().lines().toList().get(1)).endsWith("  " + type);
        assertThat(CliResult.run("preview", file, "-o", "jsonl")
                        .out()
                        .lines()
                        .map(line -> line.substring(13, line.length() - 1))
                        .collect(joining("|")))
                .isEqualTo(expected);
    }

    @Test
    void suggestsOptionForAmbiguousColumn() throws IOException {
        Path file = Files.writeString(
                tempDirectory.resolve("a.csv"), "day,n,m\n01/02/2024,\"1,234\",1\n03/04/2024,5,n/a\n05/06/2024,6,3\n");
        assertThat(CliResult.run("preview", file).err().lines())
                .satisfiesExactly(
                        day -> assertThat(day).contains("'day' is text", "line 2", "files.dateFormat"),
                        n -> assertThat(n).contains("'n' is text", "'1,234'", "files.csv.decimalSeparator"),
                        m -> assertThat(m).contains("'m' is text", "line 3", "files.csv.nullValues"));
    }

    @Test
    void printsTable() throws IOException {
        Path file = Files.writeString(tempDirectory.resolve("a[1].CSV"), "id,note\n1,\"a\nb\"\n22,\n333,c\n");
        assertThat(CliResult.run("preview", file, "--rows", 2).out()).isEqualTo("""
                id     note
                int64  string
                -----  ------
                1      a\\nb
                22     NULL
                """);
    }

    @Test
    void appliesStreamOptions() throws IOException {
        Files.write(
                tempDirectory.resolve("a.txt"),
                "x\nday~n~at~s\n01/02/2024~1,234~01.02.2024 10h~'é~\\''\nNA~5~NA~NA\n".getBytes(ISO_8859_1));
        Path manifests = Files.writeString(
                tempDirectory.resolve("m.yaml"),
                Manifests.formatLocalConnection("in", tempDirectory) + Manifests.formatStream("s", "in", """
                columns: [{name: when, from: AT, type: timestamptz}],
                  files: {path: a.txt, format: csv, encoding: latin1, dateFormat: MM/dd/yyyy, timestampFormat: "dd.MM.yyyy HH'h'", timeZone: Asia/Tokyo,
                  csv: {delimiter: "~", quote: "'", escape: '\\', skipRowsBeforeHeader: 1, nullValues: [NA], thousandsSeparator: ","}}"""));
        assertThat(CliResult.run("preview", "-f", manifests, "--stream", "s", "--rows", 0, "-o", "jsonl")
                        .out())
                .isEqualTo("""
                {"day":"2024-01-02","n":1234,"when":"2024-02-01T01:00:00Z","s":"é~'"}
                {"day":null,"n":5,"when":null,"s":null}
                """);
    }

    @Test
    void exitsWithSameStatusAsRun() throws IOException {
        CliResult.run("preview", Files.writeString(tempDirectory.resolve("a.csv"), "k,v\n1,x\n2,y,z\n"))
                .assertFailed(3, ErrorCode.MALFORMED_RECORD, "a.csv, line 3");
        CliResult.run("preview", Files.writeString(tempDirectory.resolve("a.dat"), "k\n"))
                .assertFailed(2, ErrorCode.FILE_FORMAT_UNKNOWN, "a.dat", "files.format");
        CliResult.run("preview", tempDirectory.resolve("none.csv"))
                .assertFailed(2, ErrorCode.LOCAL_PATH_NOT_ACCESSIBLE, "there is no file");
    }

    @Test
    void suggestsEffectiveOptions() throws IOException {
        Path file = Files.writeString(
                tempDirectory.resolve("a.csv"),
                "Sales\nday;n;m\n01/02/2024;1,234;1\n03/04/2024;5;n/a\n05/06/2024;6;3\n");
        String out = CliResult.run("preview", file).out();
        String suggested = out.substring(out.indexOf("files:"));
        assertThat(suggested.replaceAll("  #.*", "")).isEqualTo("""
   files:
     csv:
       delimiter: ';'
       nullValues: ["n/a"]
       skipRowsBeforeHeader: 1
       thousandsSeparator: ","
     dateFormat: "d/M/yyyy"
   """);

        CliResult withOptions = CliResult.run(
                "preview",
                file,
                "--set",
                "csv.delimiter=;",
                "--set",
                "csv.nullValues=[n/a]",
                "--set",
                "csv.skipRowsBeforeHeader=1",
                "--set",
                "csv.thousandsSeparator=,",
                "--set",
                "dateFormat=d/M/yyyy");
        assertThat(withOptions.out()).contains("2024-02-01  1234   1").doesNotContain("Suggested", "string");
        assertThat(withOptions.err()).isEmpty();
        CliResult.run("preview", file, "--set", "csv.delimter=;")
                .assertFailed(2, ErrorCode.INVALID_SPEC, "csv.delimter: unknown field");
    }
}
