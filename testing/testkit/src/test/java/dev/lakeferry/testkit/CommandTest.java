package dev.lakeferry.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class CommandTest {
    @Test
    void returnsExitStatusStdoutAndStderr() {
        Command command = Command.of("sh", "-c", "cat; echo $WORD >&2; exit 3");

        assertThat(command.withInput("in").withEnvironment("WORD", "err").run())
                .isEqualTo(new Command.Result(3, "in", "err\n"));
        assertThatThrownBy(command::runForOutput).hasMessageEndingWith("exited with 3:\nerr\n");
    }

    @Test
    void killsProcessOnTimeout() {
        Command command = Command.of("sleep", "60").withTimeout(Duration.ofMillis(50));

        assertThatThrownBy(command::run).hasMessageStartingWith("sleep 60 did not end within");
    }

    @Test
    void keepsAzureGuardsInCleanEnvironment() {
        assertThat(Command.of("env").withCleanEnvironment().runForOutput().lines())
                .map(line -> line.substring(0, line.indexOf('=')))
                .containsExactlyInAnyOrder(
                        "PATH",
                        "JAVA_HOME",
                        "AZURE_TOKEN_CREDENTIALS",
                        "AZURE_POD_IDENTITY_AUTHORITY_HOST",
                        "AZURE_AUTHORITY_HOST");
    }

    @Test
    @IntegrationTest
    void reportsInstallCommandForMissingTool() {
        assertThatThrownBy(() -> Command.ofTool("no-such-tool")).hasMessageContaining("Run ./dev tools");
    }
}
