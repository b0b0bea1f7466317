package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.Json;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.runtime.manifest.ManifestParser;
import dev.lakeferry.testkit.TestDirectory;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class YamlManifestsTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            [&a {x: 1, y: 2}, {<<: *a, x: 3}]                     | {"x":3,"y":2}
            [&a {x: 1, y: 2}, {x: 3, <<: *a}]                     | {"x":3,"y":2}
            [&a {x: 1}, &b {x: 2, y: 2}, {<<: [*a, *b]}]          | {"x":1,"y":2}
            [&a {x: 1, y: 1}, &b {<<: *a, x: 2}, {<<: *b, y: 3}]  | {"y":3,"x":2}
            [&a {x: {y: 1}}, {<<: *a, x: {z: 2}}]                 | {"x":{"z":2}}
            [&a {x: 1}, {<<: *a, x: null}]                        | {"x":null}
            [&a text, {'<<': *a}]                                 | {"<<":"text"}
            [[no, 'true', true, '1', 1, 1.5, ~, '', 2027-01-01]]  | [false,"true",true,"1",1,1.5,null,"","2027-01-01"]
            """)
    void resolvesAliasesAndMergeKeys(String yaml, String expectedLastElement) {
        var elements = ManifestParser.parseDocuments(new TestDirectory(directory).write("m.yaml", yaml))
                .getFirst();

        assertThat(Json.write(elements.get(elements.size() - 1))).isEqualTo(expectedLastElement);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {x: 1, x: 2}   | a field is given twice
            {<<: text}     | the value of '<<' must be a mapping
            &a {x: *a}     | an alias is recursive
            {x: *missing}  | not valid YAML
            """)
    void rejectsInvalidDocument(String yaml, String expectedMessage) {
        CliResult.run("validate", "-f", new TestDirectory(directory).write("m.yaml", "# A comment.\n" + yaml))
                .assertFailed(2, ErrorCode.INVALID_MANIFEST, "near line 2: " + expectedMessage);
    }
}
