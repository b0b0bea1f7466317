package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.Json;
import dev.lakeferry.common.error.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class LoggingTest {
    @TempDir
    Path tempDirectory;

    @Test
    void showsCauseOnlyIfVerbose() throws IOException {
        Path file = Files.write(tempDirectory.resolve("a.csv.gz"), new byte[] {0x1f, (byte) 0x8b, 8});

        assertThat(CliResult.run("preview", file)
                        .assertFailed(3, ErrorCode.CORRUPT_FILE)
                        .err())
                .hasLineCount(1)
                .startsWith("error: ");
        assertThat(CliResult.run("preview", file, "--verbose").err()).contains("Caused by: java.io.");
        assertThat(CliResult.run("--verbose", "preview", file).err()).contains("Caused by: java.io.");
    }

    @Test
    void logsJsonInJob() throws IOException {
        Path plan = Files.writeString(tempDirectory.resolve("plan.json"), "[");

        CliResult job = CliResult.run(
                "job", "--trigger={}", "--plan=" + plan, "--secrets=s", "--claims=c", "--termination-log=t");

        JsonNode event =
                Json.read(job.assertFailed(2, ErrorCode.INVALID_INSTALLATION).err(), JsonNode.class);
        assertThat(event.at("/fields/errorCode").asString()).isEqualTo("INVALID_INSTALLATION");
    }
}
