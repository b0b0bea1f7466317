package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import org.apache.avro.file.CodecFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules that decide between two readings of a text. In the tables, {@code ~} ends a line and {@code |} is a tab. */
class AmbiguousTextTest extends PreviewTestBase {
    private void putLines(String lines) {
        putFile("a.csv", lines.replace(" ~ ", "\n").replace('|', '\t') + "\n");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            a|b ~ +49.30|+1,5 => {'a':'+49.30','b':'+1,5'}
            a|b|c|d ~ 12E3|1234e56|1e5|1.5E3 => {'a':'12E3','b':'1234e56','c':100000.0,'d':1500.0}
            a|b ~ 1.234|1,5 => {'a':1234,'b':1.5}
            a,b ~ 1.234,"1,5" => {'a':1234,'b':1.5}
            a;b ~ 1.234;1,5 => {'a':1234,'b':1.5}
            a|b ~ 1.234|x ~ 1,5|x => {'a':1234.0,'b':'x'} {'a':1.5,'b':'x'}
            a|b ~ 100,200|1.5 => {'a':'100,200','b':1.5}
            a|b|c ~ 192.168.100.200|123 456|1,5 => {'a':'192.168.100.200','b':'123 456','c':1.5}
            a;b ~ 1,234;1.5 => {'a':'1,234','b':1.5}
            a|b ~ 1.234|2 => {'a':1.234,'b':2}
            a|b ~ 1.234|1,2 ~ 2.345|1,2,3 => {'a':1.234,'b':'1,2'} {'a':2.345,'b':'1,2,3'}
            a|b|c ~ 1.234|1,5|2.5 => {'a':'1.234','b':'1,5','c':2.5}
            a|b ~ 25/02/2024|01/02/2024 => {'a':'2024-02-25','b':'2024-02-01'}
            a|b ~ 25.02.2024|01/02/2024 => {'a':'2024-02-25','b':'01/02/2024'}
            a|b|c ~ 25/02/2024|02/25/2024|01/02/2024 => {'a':'2024-02-25','b':'2024-02-25','c':'01/02/2024'}
            """)
    void infersFromTheWholeFile(String lines, String expectedRows) {
        putLines(lines);

        assertThat(previewRows()).isEqualTo(expectedRows);
    }

    @Test
    void doesNotAssumeDecimalPointIfAnotherFileHasComma() {
        putFile("a.csv", "a\tb\n3.000\t2\n");
        putFile("b.csv", "a\tb\n1.234\t1,5\n");

        assertThat(previewRows()).isEqualTo("{'a':'3.000','b':2.0} {'a':'1.234','b':1.5}");
    }

    @Test
    void keepsCodesAsTextDespiteDecimalSeparator() {
        putLines("a|b ~ 12E3|1,5");

        assertThat(previewRows("csv: {decimalSeparator: ','}", "")).isEqualTo("{'a':'12E3','b':1.5}");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            1 ~ -20 => int64
            12345678901234567890 ~ 1 => decimal(38,0)
            1.1 ~ 1.25 => float64
            1.10 ~ 1.25 => string
            1 ~ 1.5 => string
            1.0 ~ 2.0 => string
            1e3 ~ 1000 => string
            0 ~ -0 => string
            1,000,000 ~ 1000000 => string
            true ~ false => boolean
            true ~ True => string
            2024-01-31 ~ 2024-02-01 => date
            2024-01-31 ~ 2024/1/31 => string
            2024-01-31 10:00:00 ~ 2024-01-31 10:00:00.5 => timestamp
            """)
    void infersKeyTypesThatKeepTextsDistinct(String keys, String expectedType) {
        putLines("k ~ " + keys);

        CliResult preview = runPreview("csv: {delimiter: ';'}", "primaryKey: [k]", "table");

        assertThat(preview.out().lines())
                .as(preview.err())
                .element(1)
                .asString()
                .isEqualToIgnoringWhitespace(expectedType);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            0x1A2B3C ~ \\x00 ~ 0X ~ SGk= => null => Gis8 AA==  SGk=
            48656C6C6F21 ~ 1A2B3C => null => SGVsbG8h Gis8
            AAAA ~ 0xZZ ~ SGk= => null => AAAA 0xZZ SGk=
            48656C6C6F21 ~ 0x00 => Hex => SGVsbG8h AA==
            48656C6C6F21 ~ 0x00 => Base64 => 48656C6C6F21 \\\\xd31d34
            """)
    void decodesBinaryText(String values, String encoding, String expectedValues) {
        putLines("v ~ " + values);

        assertThat(previewRows("binaryEncoding: " + encoding, "columns: [{name: v, type: binary}]")
                        .replaceAll("\\{'v':'|'}", ""))
                .isEqualTo(expectedValues);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            48656C6C6F21 => null
            48656C6C6F21 ~ NULL => null
            1A2B3C ~ SGk= => null
            0x1A2B3 => null
            0x00 ~ SGk= ~ SGo= => null
            SGk= => Hex
            """)
    void rejectsBinaryTextOfUnclearEncoding(String values, String encoding) {
        putLines("v ~ " + values);

        runPreview("binaryEncoding: " + encoding, "columns: [{name: v, type: binary}]", "jsonl")
                .assertFailed(3, "files.binaryEncoding");
    }

    @Test
    void truncatesNanosecondsOfEveryFormatOnRequest() throws IOException, SQLException {
        Files.write(
                resolveInputPath("a.avro"),
                AvroFilesTest.encodeAvro(
                        "{'type':'long','logicalType':'local-timestamp-nanos'}",
                        CodecFactory.nullCodec(),
                        List.of("-1")));
        DuckDbFiles.writeParquet(
                resolveInputPath("b.parquet"),
                "SELECT '2031-03-25 08:01:30.009422999'::TIMESTAMP_NS AS v, [v] AS list");
        putFile("c.csv", "v,time\n2031-03-25 08:01:30.0094229,08:01:30.0094229\n");

        assertThat(runPreview("").err().lines())
                .hasSize(2)
                .allSatisfy(warning -> assertThat(warning).contains("spec.truncateTimestamps"));
        assertThat(previewRows("", "truncateTimestamps: true"))
                .contains("'v':'1969-12-31T23:59:59.999999'")
                .contains("'v':'2031-03-25T08:01:30.009422'")
                .contains("'list':['2031-03-25T08:01:30.009422']")
                .contains("'time':'08:01:30.009422'")
                .doesNotContain("0094229");
    }
}
