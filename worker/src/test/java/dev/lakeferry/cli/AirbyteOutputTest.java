package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The four outputs that Airbyte's manual shows for its Azure destination. */
class AirbyteOutputTest extends ExportTestBase {
    private static final String METADATA =
            "_airbyte_raw_id,_airbyte_extracted_at,_airbyte_generation_id,_airbyte_meta,";
    private static final String JSON_METADATA =
            "{'_airbyte_raw_id':'ID','_airbyte_extracted_at':'TIME','_airbyte_generation_id':'1','_airbyte_meta':{'changes':[],'sync_id':1},";
    private static final String CSV_METADATA = "ID,TIME,1,'{''changes'':[],''sync_id'':1}',";

    @BeforeEach
    void putUser() {
        putFile("a.jsonl", "{\"user_id\": 123, \"name\": {\"first\": \"John\", \"last\": \"Doe\"}}");
    }

    private List<String> exportLines(String format, String flattening, String mode) throws IOException {
        executeSync(
                        "in",
                        "files: {path: '*'}",
                        formatFilesDestination("format: %s, layout: Airbyte, envelope: Airbyte, flattening: %s"
                                .formatted(format, flattening)),
                        "mode: " + mode)
                .assertSucceeded();
        return readOutputLines().stream()
                .map(line -> line.replace('"', '\'')
                        .replaceFirst(
                                "\\p{XDigit}{8}-\\p{XDigit}{4}-4\\p{XDigit}{3}-[89ab]\\p{XDigit}{3}-\\p{XDigit}{12}",
                                "ID")
                        .replaceFirst("\\d{13}", "TIME"))
                .toList();
    }

    @Test
    void writesCsvWithoutFlattening() throws IOException {
        assertThat(exportLines("csv", "None", "Replace"))
                .containsExactly(
                        METADATA + "_airbyte_data",
                        CSV_METADATA + "'{''user_id'':123,''name'':{''first'':''John'',''last'':''Doe''}}'");
    }

    @Test
    void writesCsvWithRootLevelFlattening() throws IOException {
        assertThat(exportLines("csv", "RootLevel", "Replace"))
                .containsExactly(METADATA + "user_id,name.first,name.last", CSV_METADATA + "123,John,Doe");
    }

    @Test
    void writesJsonlWithoutFlattening() throws IOException {
        assertThat(exportLines("jsonl", "None", "Replace"))
                .containsExactly(
                        JSON_METADATA + "'_airbyte_data':{'user_id':123,'name':{'first':'John','last':'Doe'}}}");
    }

    @Test
    void writesJsonlWithRootLevelFlattening() throws IOException {
        assertThat(exportLines("jsonl", "RootLevel", "Replace"))
                .containsExactly(JSON_METADATA + "'user_id':123,'name':{'first':'John','last':'Doe'}}");
    }

    @Test
    void includesLateFieldInHeader() throws IOException {
        putFile(
                "a.jsonl",
                "{\"o\":null,\"z\":1}\n" + "{\"o\":{\"a\":1.50}}\n".repeat(30_000)
                        + "{\"o\":{\"b\":{\"c\":[1, {}],\"d\":{}}}}");
        List<String> lines = exportLines("csv", "RootLevel", "Replace");
        assertThat(List.of(lines.get(0), lines.get(1), lines.get(2), lines.getLast()))
                .containsExactly(
                        METADATA + "o.a,o.b.c,o.b.d,z",
                        CSV_METADATA + ",,,1",
                        CSV_METADATA + "1.50,,,",
                        CSV_METADATA + ",'[1,{}]',{},");
    }

    @Test
    void incrementsGenerationPerReplaceAndSyncIdPerRun() throws IOException {
        exportLines("jsonl", "None", "Replace");
        assertThat(exportLines("jsonl", "None", "Replace"))
                .singleElement()
                .asString()
                .contains("_id':'2'", "'sync_id':2");
        putFile("b.jsonl", "{\"user_id\": 456}");
        assertThat(exportLines("jsonl", "None", "Append").getLast()).contains("_id':'2'", "'sync_id':3", "456");
    }
}
