package dev.lakeferry.testkit.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutputFileTest {
    @ParameterizedTest
    @CsvSource({"a;b;c;, 2, b;c;", "a;b;c, 1, c", "a;;, 1, ;", "a;b;, 9, a;b;", "a;, 0, ''", "'', 1, ''"})
    void findsTheLastLines(String text, int count, String expected, @TempDir Path tempDirectory) throws IOException {
        var file = new OutputFile(Files.writeString(tempDirectory.resolve("log"), text.replace(';', '\n')));

        assertThat(file.readText().substring(file.findTailOffset(count))).isEqualTo(expected.replace(';', '\n'));
    }
}
