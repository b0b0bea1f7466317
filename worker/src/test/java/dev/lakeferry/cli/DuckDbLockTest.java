package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.NightlyTest;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@NightlyTest
class DuckDbLockTest {
    /** Keeps a DuckDB file open until its standard input ends. */
    static final class LockHolder {
        private LockHolder() {}

        static void main(String[] args) throws SQLException {
            try (Connection _ = DriverManager.getConnection("jdbc:duckdb:" + args[0])) {
                IO.println("opened");
                IO.readln();
            }
        }
    }

    @Test
    void logsLockHolderAndContinuesWhenItExits(@TempDir Path tempDirectory) throws IOException, InterruptedException {
        TestDirectory directory = new TestDirectory(tempDirectory);
        directory.write("a.csv", "id\n1\n");
        Path manifests = directory.write(
                "m.yaml",
                Manifests.formatLocalConnection("files", tempDirectory)
                        + Manifests.formatResource("Connection", "db", "duckdb: {path: db.duckdb}")
                        + Manifests.formatStream("t", "files", "files: {path: a.csv}")
                        + Manifests.formatSync("t", "db", ""));
        Process holder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        LockHolder.class.getName(),
                        directory.resolve("db.duckdb").toString())
                .start();
        StringWriter log = new StringWriter();
        try {
            assertThat(holder.inputReader().readLine()).isEqualTo("opened");
            CompletableFuture<Integer> exitStatus = CompletableFuture.supplyAsync(
                    () -> Lakeferry.execute(
                            new PrintWriter(new StringWriter()),
                            new PrintWriter(log),
                            "run",
                            "-f",
                            manifests.toString()),
                    Thread.ofPlatform()::start);
            while (!log.toString().contains("waiting") && !exitStatus.isDone()) {
                Thread.sleep(100);
            }
            holder.getOutputStream().close();
            assertThat(exitStatus.join()).as(log.toString()).isZero();
        } finally {
            holder.destroyForcibly();
        }
        assertThat(log.toString())
                .contains("warning: t: DuckDB: waiting for another process (PID %d) to close db.duckdb"
                        .formatted(holder.pid()));
    }
}
