package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.testkit.TestDirectory;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BatchCommandTest {
    @Test
    void stopsAtFirstFailedCommandLine(@TempDir Path directory) {
        Path batch = new TestDirectory(directory).write("batch.jsonl", """
                ["help", "run"]
                ["run", "--unknown"]
                ["help", "preview"]
                """);

        CliResult result = CliResult.run("batch", batch);

        result.assertFailed(Failure.Misconfigured.EXIT_STATUS, ErrorCode.INVALID_ARGUMENT);
        assertThat(result.out()).contains("lakeferry run").doesNotContain("lakeferry preview");
    }
}
