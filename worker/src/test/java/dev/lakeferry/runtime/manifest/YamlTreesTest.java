package dev.lakeferry.runtime.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakeferry.common.Json;
import java.io.StringReader;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class YamlTreesTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            [yes, No, on, True, FALSE] => [true,false,true,true,false]
            [010, 0x1F, -0x1f, 0b11, 1_000, +5] => [8,31,-31,3,1000,5]
            [3000000000, 12345678901234567890123] => [3000000000,12345678901234567890123]
            [1.50, 1e3, 1_0.5, .5] => [1.5,1000.0,10.5,0.5]
            [08, 0o7, 1:30, 2024-01-02] => ["08","0o7","1:30","2024-01-02"]
            [~, null, NULL, NA] => [null,null,null,"NA"]
            """)
    void parsesScalarsAsYaml11(String yaml, String expectedJson) {
        assertThat(convertToJson(yaml)).isEqualTo(expectedJson);
    }

    @ParameterizedTest
    @ValueSource(strings = {".inf", ".nan", "!!int x", "!!float x", "!!bool x"})
    void rejectsScalarWithoutJsonEquivalent(String yaml) {
        assertThatThrownBy(() -> convertToJson(yaml)).isInstanceOf(YamlTrees.InvalidNodeException.class);
    }

    private static String convertToJson(String yaml) {
        return Json.write(YamlTrees.readDocuments(new StringReader(yaml)).getFirst());
    }
}
