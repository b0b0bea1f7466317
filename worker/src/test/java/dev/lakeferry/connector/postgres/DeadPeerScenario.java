package dev.lakeferry.connector.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.cli.CliResult;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.Loopback;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.TestDirectory;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Runs commands against PostgreSQL, and then disables the loopback interface, so that no side receives a reset. {@link
 * DeadPeerTest} starts it in a new network namespace.
 */
final class DeadPeerScenario {
    private static final long TIMEOUT_SECONDS = 60;

    private DeadPeerScenario() {}

    /** The argument is the number of seconds for which blocked runs must stay connected to the live server. */
    static void main(String[] args) throws Exception {
        assertThat(Command.ofTool("ip", "link", "show", "up").runForOutput())
                .as("the active interfaces of a new namespace")
                .isEmpty();
        setLoopbackState("up");
        try (Postgres postgres = Postgres.start();
                TestDirectory directory = TestDirectory.create("dead-peer");
                ServerSocket silentServer = new ServerSocket(0, 1, Loopback.ADDRESS)) {
            postgres.execute("postgres", "CREATE TABLE t (id bigint PRIMARY KEY, v text)");
            try (Connection blocker = postgres.connect("postgres");
                    Statement statement = blocker.createStatement()) {
                statement.execute("BEGIN; INSERT INTO t VALUES (0, '')");
                assertCommandsFail(
                        postgres, directory, silentServer.getLocalPort(), Duration.ofSeconds(Long.parseLong(args[0])));
            }
        }
    }

    private static void assertCommandsFail(
            Postgres postgres, TestDirectory directory, int silentPort, Duration liveDuration) throws Exception {
        // The rows exceed the socket buffers, so the worker blocks in a write while COPY waits for the row 0.
        directory.write(
                "in/a.csv",
                IntStream.range(0, 20_000)
                        .mapToObj(id -> id + "," + "x".repeat(1000))
                        .collect(Collectors.joining("\n", "id,v\n", "\n")));
        Path manifests = directory.write(
                "m.yaml",
                Manifests.formatPostgresConnection("pg", postgres, "postgres")
                        + Manifests.formatLocalConnection("files", directory.resolve("in"))
                        + Manifests.formatStream("t", "files", "files: {path: a.csv}")
                        + Manifests.formatSync("t", "pg", "addSourceFile: false")
                        + Manifests.formatStream("slow", "pg", "query: {sql: 'SELECT 1 AS id FROM pg_sleep(1000)'}")
                        + Manifests.formatSync("slow", "files", "incremental: false")
                                .replace("table: {}", "files: {path: out}"));
        CompletableFuture<CliResult> check = startCommand(
                "check",
                "-f",
                directory.write(
                        "silent.yaml", Manifests.formatPostgresConnection("pg", postgres, "postgres", silentPort)));
        CompletableFuture<CliResult> export = startCommand("run", "-f", manifests, "--sync", "slow");
        awaitBackend(postgres, "PgSleep", export);
        CompletableFuture<CliResult> load = startCommand("run", "-f", manifests, "--sync", "t");
        ProcessHandle loadBackend = awaitBackend(postgres, "transactionid", load);
        Thread.sleep(liveDuration);
        assertThat(List.of(export, load)).noneMatch(CompletableFuture::isDone);

        setLoopbackState("down");

        for (CompletableFuture<CliResult> run : List.of(export, load)) {
            run.get(TIMEOUT_SECONDS, TimeUnit.SECONDS)
                    .assertFailed(1, ErrorCode.TRANSIENT_ERROR, "lost the connection to PostgreSQL");
        }
        check.get(TIMEOUT_SECONDS, TimeUnit.SECONDS).assertFailed(1, ErrorCode.TRANSIENT_ERROR);
        assertThat(loadBackend.onExit())
                .as("the backend that has the load's locks")
                .succeedsWithin(Duration.ofSeconds(TIMEOUT_SECONDS));
    }

    private static CompletableFuture<CliResult> startCommand(Object... args) {
        return CompletableFuture.supplyAsync(
                () -> CliResult.run(args), Thread.ofPlatform().daemon()::start);
    }

    private static ProcessHandle awaitBackend(Postgres postgres, String waitEvent, CompletableFuture<CliResult> run)
            throws InterruptedException {
        while (!run.isDone()) {
            List<List<String>> rows = postgres.query(
                    "postgres", "SELECT pid FROM pg_stat_activity WHERE wait_event = '%s'".formatted(waitEvent));
            if (!rows.isEmpty()) {
                return ProcessHandle.of(Long.parseLong(rows.getFirst().getFirst()))
                        .orElseThrow();
            }
            Thread.sleep(200);
        }
        throw new AssertionError("The run ended before it waited for " + waitEvent + ": " + run.join());
    }

    private static void setLoopbackState(String state) {
        Command.ofTool("ip", "link", "set", "lo", state).runForOutput();
    }
}
