package dev.lakeferry.cli;

import static dev.lakeferry.testkit.RandomTrials.runTrials;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.Json;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.ObjectMapper;

class JsonFilesTest extends PreviewTestBase {
    private static final String ROWS = "{'id':1,'name':'Bö','tags':['a',{'b':1.50}]} {'id':2,'name':null,'tags':null}";

    private void writeJson(String name, String text) {
        putFile(name, text.replace('\'', '"').replace('~', '\n').replace('^', '\''));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            a.jsonl => {'id':1,'name':'Bö','tags':['a',{'b':1.50}]}~{'id':2}
            a.NDJSON => `\uFEFF~ {'id': 1, 'name': 'B\\u00f6', 'tags': [ 'a', {'b': 1.50} ]} \r~~{}\r{' ID ':2,'name':null}~`
            a.json => {'id':1,'name':'Bö','tags':['a',{'b':1.50}]}~{'id':2}~
            a.json => {'id':1,'name':'Bö','tags':['a',{'b':1.50}]}{'id':2}
            a.json => [~ {~  'id': 1,~  'name': 'Bö',~  'tags': [~'a',~{'b': 1.50},]~ },~ {'tags': null, 'Id': 2},~]~
            a.json => [{^id^:1,^name^:^Bö^,'tags':[^a^,{'b':1.50}]}] [{'id':2}]
            """)
    void readsCommonJsonLayouts(String name, String text) {
        writeJson(name, text);
        assertThat(previewRows()).isEqualTo(ROWS);
    }

    @Test
    void ignoresBracketsAndQuotesInsideStrings() {
        writeJson("a.json", "[{'s':'}]\\'{\\\\'},{'s':'it^s // fine'}]");
        assertThat(previewRows()).isEqualTo("{'s':'}]\\'{\\\\'} {'s':'it's // fine'}");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            1|2 => int64 => 1|2
            1|2.5|NaN => float64 => 1.0|2.5|'NaN'
            12345678901234567890 => decimal(38,0) => 12345678901234567890
            1e400 => string => '1e400'
            '1'|'007' => string => '1'|'007'
            1.50|'x' => string => '1.50'|'x'
            true|null => boolean => true|null
            'true' => string => 'true'
            '2024-01-02' => date => '2024-01-02'
            '2024-01-02'|'' => string => '2024-01-02'|''
            '2024-01-02T10:00:00+02:00' => timestamptz => '2024-01-02T08:00:00Z'
            '01/02/2024'|'25/02/2024' => date => '2024-02-01'|'2024-02-25'
            'x'|[1]|2|{'a':NaN,'a':'😀'} => json => 'x'|[1]|2|{'a':'NaN','a':'😀'}
            null => string => null
            """)
    void infersOnlyLosslessTypes(String values, String type, String expected) {
        writeJson("a.jsonl", "{'v':" + values.replace("|", "}~{'v':") + "}");
        assertThat(previewTypes("")).isEqualTo(type);
        assertThat(previewRows()).isEqualTo("{'v':" + expected.replace("|", "} {'v':") + "}");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            allowComments => /* it^s { */ {'k': /* } */ 1} // end => {'k':1}
            allowUnquotedFieldNames => {k: {j: 1}} => {'k':{'j':1}}
            allowNumericLeadingZeros => {'k': 007, 'j': [01]} => {'k':7,'j':[1]}
            allowBackslashEscapingAnyCharacter => {'k': '\\q'} => {'k':'q'}
            allowUnquotedControlChars => {'k': 'a\tb'} => {'k':'a\\tb'}
            """)
    void suggestsParserOptionInSyntaxError(String option, String text, String expected) {
        writeJson("a", text);
        for (String format : List.of("json", "jsonl")) {
            runPreview("format: " + format)
                    .assertFailed(3, ErrorCode.MALFORMED_RECORD, "a, line 1", "files.json." + option);
            assertThat(previewRows("format: %s, json: {%s: true}".formatted(format, option), ""))
                    .isEqualTo(expected);
        }
    }

    @Test
    void appliesMultiLineDropFieldAndQuoteOptions() {
        writeJson("a.jsonl", "{~^k^: 1, 'none': null, 'list': [ ], 'object': {}, 'full': [0]~}");
        runPreview("").assertFailed(3, ErrorCode.MALFORMED_RECORD, "line 1", "files.json.multiLine");
        assertThat(previewRows("json: {multiLine: true}", ""))
                .isEqualTo("{'k':1,'none':null,'list':[],'object':{},'full':[0]}");
        assertThat(previewRows("inferTypes: false, json: {multiLine: true, dropFieldIfAllNull: true}", ""))
                .isEqualTo("{'k':'1','full':[0]}");
        runPreview("json: {multiLine: true, allowSingleQuotes: false}")
                .assertFailed(3, ErrorCode.MALFORMED_RECORD, "line 2", "files.json.allowSingleQuotes");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            a.jsonl => {'k':1}~{'k':~{'k':3} => line 2: the JSON is not valid
            a.jsonl => {'k':1}~{'k':1,'k':2} => line 2: the record has the key 'k' twice
            a.jsonl => {'k':1} {'k':2} => line 1: the line has more than one value
            a.jsonl => {'k':1}~[{'k':2}] => line 2: the record is not a JSON object. If lines can be arrays
            a.jsonl => {'k':'\\ud800'} => line 1: a string has a \\u escape for an unpaired surrogate
            a.jsonl => {'k':['\\udc00x']} => line 1: a string has a \\u escape for an unpaired surrogate
            a.jsonl => {'k\\u0000':1} => line 1: a key has a NUL
            a.json => [{'k':1},~7] => line 2: the record is not a JSON object
            a.json => [{'k':1},~{'k':2} => line 2: the file ends before the top-level array is closed
            a.json => [{'k':1},~{'k':~x}] => line 3: the JSON is not valid
            a.json => {'k':1}] => line 1: the JSON is not valid
            a.json => {'k':'open => line 1: the JSON is not valid
            """)
    void rejectsInvalidRecords(String name, String text, String message) {
        writeJson(name, text);
        runPreview("").assertFailed(3, name + ", " + message);
    }

    @Test
    void readsArrayRegardlessOfExtension() {
        writeJson("a.jsonl", "[~ {'k':1},~ {'k':~2}~]");
        assertThat(previewRows()).isEqualTo("{'k':1} {'k':2}");
    }

    @Test
    void suggestsEncodingOptionForInvalidBytes() throws IOException {
        Files.writeString(resolveInputPath("a.json"), "[{\n\"k\":\"é\"}]", ISO_8859_1);
        runPreview("").assertFailed(3, ErrorCode.INVALID_TEXT_ENCODING, "line 2", "files.encoding");
        assertThat(previewRows("encoding: latin1", "")).isEqualTo("{'k':'é'}");
    }

    @Test
    void separatesCaseVariantKeysOnlyWithinOneRecord() {
        writeJson("a.jsonl", "{'id':1,'ID':2,'':3}~{'Id':4}");
        assertThat(previewRows()).isEqualTo("{'id':1,'ID_case2':2,'_empty':3} {'id':4,'ID_case2':null,'_empty':null}");
    }

    @Test
    void validatesDeclaredNestedTypesAtEveryDepth() {
        String declared =
                "columns: [{name: v, type: 'struct<n:decimal(20,0), \"at when\":list<date>, m:map<int32,list<string>>>'}]";
        writeJson(
                "a.jsonl",
                "{'v':{'N':'12345678901234567890','at when':['2024/1/2',null],'m':{'7':[1,'x'],'8':null},'other':null}}~{'v':{}}~{'v':null}");
        assertThat(previewRows("", declared))
                .isEqualTo(
                        "{'v':{'n':12345678901234567890,'at when':['2024-01-02',null],'m':{'7':['1','x'],'8':null}}} {'v':{'n':null,'at when':null,'m':null}} {'v':null}");

        Map.of(
                        "{'other':1}",
                        "'other' is not a field of",
                        "{'at when':['soon']}",
                        "'soon' is not a valid date",
                        "{'m':{'7':[],'07':[]}}",
                        "'7' is a key that is null or repeated",
                        "[]",
                        "is not a valid struct<")
                .forEach((value, message) -> {
                    writeJson("a.jsonl", "{'v':{}}~{'v':%s}".formatted(value));
                    runPreview("", declared, "jsonl")
                            .assertFailed(3, ErrorCode.VALUE_TYPE_MISMATCH, "line 2, column 'v'", message);
                });
    }

    @Test
    void enforcesDepthLimit() {
        IntFunction<String> nested = depth -> "{'v':" + "[".repeat(depth - 1) + "]".repeat(depth - 1) + "}";
        writeJson("a.json", nested.apply(200));
        assertThat(previewRows()).isEqualTo(nested.apply(200));
        writeJson("a.json", nested.apply(100_000));
        runPreview("").assertFailed(3, ErrorCode.MALFORMED_RECORD, "nested deeper than 200");
    }

    @Test
    @IntegrationTest
    void enforcesKeyCountLimit() {
        writeJson(
                "a.json",
                IntStream.rangeClosed(0, 10_000)
                        .mapToObj("{'k%d':1}"::formatted)
                        .collect(joining("~")));
        runPreview("")
                .assertFailed(
                        3,
                        ErrorCode.FORMAT_LIMIT_EXCEEDED,
                        "line 10001: the records have more than 10,000 different keys");
        assertThat(previewRows("", "columns: [{name: k7}], undeclaredColumns: Ignore"))
                .containsOnlyOnce("{'k7':1}");
    }

    @Test
    void roundTripsRandomRecordsAcrossBufferBoundaries() {
        runTrials(5, 40, random -> {
            ObjectMapper json = new ObjectMapper();
            List<String> fragments =
                    List.of("x", "\"", "'", "\\", "\n", "}", "]", "{", "/*", "é", "😀", "y".repeat(900));
            List<Map<String, Object>> records = IntStream.range(0, random.nextInt(1, 3000))
                    .<Map<String, Object>>mapToObj(i -> {
                        String text = "s"
                                + random.ints(random.nextInt(6), 0, fragments.size())
                                        .mapToObj(fragments::get)
                                        .collect(joining());
                        return Map.of(
                                "id", i, "s" + random.nextInt(1 + i / 400), text, "n", Map.of(text, List.of(i, text)));
                    })
                    .toList();
            try (TestDirectory testDirectory = TestDirectory.create("json")) {
                Path file = random.nextBoolean()
                        ? testDirectory.write(
                                "a.json", json.writerWithDefaultPrettyPrinter().writeValueAsString(records))
                        : testDirectory.write(
                                "a.jsonl", records.stream().map(Json::write).collect(joining("\r\n")));
                List<Map<String, Object>> read = json.readerFor(Map.class)
                        .<Map<String, Object>>readValues(CliResult.run("preview", file, "--rows", 0, "-o", "jsonl")
                                .out())
                        .readAll();
                read.forEach(row -> row.values().removeIf(Objects::isNull));
                assertThat(read).isEqualTo(records);
            }
        });
    }
}
