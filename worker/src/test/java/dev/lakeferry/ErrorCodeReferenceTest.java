package dev.lakeferry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.testkit.ProjectPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ErrorCodeReferenceTest {
    /** Matches a table row with a code, an exit status, a cause and a fix. */
    private static final Pattern ERROR_ROW = Pattern.compile("(?m)^\\| `([A-Z0-9_]+)` \\| [1-3].* \\| .+ \\| .+ \\|$");

    @Test
    void documentsEveryErrorCodeOnce() throws IOException {
        List<String> documentedCodes = ERROR_ROW
                .matcher(Files.readString(ProjectPaths.getRoot().resolve("docs/errors.md")))
                .results()
                .map(row -> row.group(1))
                .toList();

        assertThat(documentedCodes)
                .as("error codes in docs/errors.md")
                .containsExactlyInAnyOrderElementsOf(
                        Arrays.stream(ErrorCode.values()).map(ErrorCode::name).toList());
    }
}
