package dev.lakeferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.NightlyTest;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.ProjectPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The launcher in {@code target/dist}, as a process of its own. */
class DistributionTest {
    private static final String HEAP = "-Xmx256m";

    private final Postgres postgres = Postgres.getShared();
    private final String database = postgres.createUniqueDatabase();

    @TempDir
    Path tempDirectory;

    private Command createRunCommand(String source, String path, String target) throws IOException {
        Files.writeString(
                tempDirectory.resolve("m.yaml"),
                source
                        + target
                        + Manifests.formatStream("t", "source", "files: {path: '%s'}".formatted(path))
                        + Manifests.formatSync("t", "target", "addSourceFile: false"));
        return Command.ofLakeferry("run", "-f", "m.yaml", "-o", "json")
                .withWorkingDirectory(tempDirectory)
                .withEnvironment(
                        "JAVA_OPTS",
                        HEAP + " -Djava.io.tmpdir=" + Files.createDirectories(tempDirectory.resolve("tmp")))
                .withTimeout(Duration.ofMinutes(5));
    }

    private Command createPostgresRunCommand(String glob) throws IOException {
        return createRunCommand(
                Manifests.formatLocalConnection("source", tempDirectory),
                glob,
                Manifests.formatPostgresConnection("target", postgres, database));
    }

    private Command createDuckDbRunCommand(String glob) throws IOException {
        return createRunCommand(
                Manifests.formatLocalConnection("source", tempDirectory),
                glob,
                Manifests.formatResource("Connection", "target", "duckdb: {path: t.duckdb}"));
    }

    private List<String> queryFirstRow(String sql) {
        return postgres.query(database, sql).getFirst();
    }

    private Connection connectToDuckDb() throws SQLException {
        return DriverManager.getConnection("jdbc:duckdb:" + tempDirectory.resolve("t.duckdb"));
    }

    private long countInDuckDb(String expression) throws SQLException {
        try (Connection duckdb = connectToDuckDb();
                Statement statement = duckdb.createStatement();
                ResultSet rows = statement.executeQuery("SELECT %s FROM t".formatted(expression))) {
            rows.next();
            return rows.getLong(1);
        }
    }

    @Test
    void loadsBlobOfTwiceTheHeapSize() throws IOException {
        assertLoadsLargeBlob(2_200_000, 512L << 20);
    }

    @Test
    @NightlyTest
    void loadsBlobOfTwoGigabytes() throws IOException {
        assertLoadsLargeBlob(8_000_000, 2_000_000_000L);
    }

    private void assertLoadsLargeBlob(int rowCount, long minSize) throws IOException {
        Path csv = NumberedRows.write(tempDirectory.resolve("big.csv"), 1, rowCount, 250);
        assertThat(Files.size(csv)).isGreaterThan(minSize);
        try (Azurite azurite = Azurite.start()) {
            azurite.upload("landing", "big.csv", csv);
            Files.delete(csv);
            createRunCommand(
                            Manifests.formatAzureConnection("source", azurite),
                            "landing/big.csv",
                            Manifests.formatPostgresConnection("target", postgres, database))
                    .runForOutput();
        }
        assertThat(queryFirstRow("SELECT count(*), sum(id), sum(length(text)) FROM t"))
                .map(Long::valueOf)
                .containsExactly((long) rowCount, rowCount * (rowCount + 1L) / 2, rowCount * 250L);
        postgres.execute(database, "DROP TABLE t");
    }

    @Test
    void enforcesRecordSizeLimitWithSmallHeap() throws IOException {
        NumberedRows.write(tempDirectory.resolve("a.csv"), 1, 3, 63 << 20);
        NumberedRows.write(tempDirectory.resolve("b.csv"), 4, 4, 65 << 20);
        Command.Result result = createPostgresRunCommand("*.csv").run();
        assertThat(result.err()).contains("b.csv, line 2: the record is longer than 64 MiB");
        assertThat(result.exitStatus()).isEqualTo(3);
        assertThat(queryFirstRow("SELECT count(*), min(length(text)) FROM t"))
                .containsExactly("3", Integer.toString(63 << 20));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "CREATE TABLE t (id bigint, text text)"})
    void loadsEachRowOnceIntoPostgresAfterKill(String table) throws IOException, InterruptedException {
        postgres.execute(database, table);
        // The first file fills a commit group, so the kill occurs during the second commit, unless the table is new.
        NumberedRows.write(tempDirectory.resolve("a.csv"), 1, 1_100_000, 250);
        NumberedRows.write(tempDirectory.resolve("b.csv"), 1_100_001, 4_000_000, 10);
        Path log = tempDirectory.resolve("log");
        Process worker = createPostgresRunCommand("*.csv").start(log);
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(10))
                .until(() -> (table.isEmpty() || Files.readString(log).contains("committed"))
                        && CopyProgressProbe.isCopyInProgress(postgres, database));
        assertThat(worker.destroyForcibly().waitFor()).isEqualTo(137);

        assertThat(createPostgresRunCommand("*.csv").runForOutput())
                .contains(table.isEmpty() ? "\"filesLoaded\":2" : "\"filesLoaded\":1");
        assertThat(queryFirstRow("SELECT count(*), count(DISTINCT id) FROM t")).containsExactly("4000000", "4000000");
        postgres.execute(database, "DROP TABLE t");
    }

    @Test
    void loadsEachRowOnceIntoDuckDbAfterKill() throws IOException, InterruptedException, SQLException {
        NumberedRows.write(tempDirectory.resolve("a.csv"), 1, 5_000_000, 20);
        Process worker = createDuckDbRunCommand("*.csv").start(tempDirectory.resolve("log"));
        // DuckDB writes the rows of a large transaction to its file before they are committed.
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(10))
                .until(() -> tempDirectory.resolve("t.duckdb").toFile().length() > 100_000);
        assertThat(worker.destroyForcibly().waitFor()).isEqualTo(137);
        assertThat(tempDirectory.resolve("tmp")).isNotEmptyDirectory();

        createDuckDbRunCommand("*.csv").runForOutput();

        assertThat(tempDirectory.resolve("tmp")).isEmptyDirectory();
        assertThat(List.of(countInDuckDb("count(*)"), countInDuckDb("count(DISTINCT id)")))
                .containsOnly(5_000_000L);
    }

    @Test
    void waitsForTheLockOfADuckDbFile() throws IOException, InterruptedException, SQLException {
        NumberedRows.write(tempDirectory.resolve("a.csv"), 1, 3, 1);
        Process worker;
        try (Connection _ = connectToDuckDb()) {
            worker = createDuckDbRunCommand("*.csv").start(tempDirectory.resolve("log"));
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> Files.readString(tempDirectory.resolve("log")).contains("waiting"));
        }
        assertThat(worker.waitFor()).isZero();
        assertThat(countInDuckDb("count(*)")).isEqualTo(3);
    }

    @Test
    void parsesValuesIndependentlyOfLocaleAndTimeZone() throws IOException {
        Files.writeString(
                tempDirectory.resolve("données.csv"), "name,at,span\né,2024-03-10 02:30:00,\"[2024-03-10,)\"\n");
        postgres.execute(database, "CREATE TABLE t (name text, at timestamptz, span tstzrange)");
        createPostgresRunCommand("données.csv")
                .withEnvironment("LC_ALL", "C")
                .withEnvironment("TZ", "America/New_York")
                .withEnvironment("JAVA_OPTS", "-Duser.language=tr")
                .runForOutput();
        assertThat(queryFirstRow("SELECT * FROM t"))
                .containsExactly("é", "2024-03-10 02:30:00+00", "[\"2024-03-10 00:00:00+00\",)");
    }

    @Test
    void launchesThroughSymlinkFromAnyDirectory() throws IOException {
        Path link = Files.createSymbolicLink(
                tempDirectory.resolve("lf"),
                ProjectPaths.getDistributionDirectory().resolve("bin/lakeferry"));
        assertThat(Command.of(link.toString(), "--version")
                        .withWorkingDirectory(tempDirectory)
                        .runForOutput())
                .matches("lakeferry \\d+\\.\\d+\\.\\d+\n");
        assertThat(Command.of(link.toString(), "run").run().exitStatus()).isEqualTo(2);
    }

    @Test
    void completesCommandsAndOptionsInBash() throws IOException {
        Path script = Files.writeString(
                tempDirectory.resolve("completion"),
                Command.ofLakeferry("completion").runForOutput());
        String complete =
                "source $0; COMP_LINE=\"$*\"; COMP_WORDS=(\"$@\"); COMP_CWORD=$(($# - 1)); _complete_lakeferry; echo ${COMPREPLY[*]}";
        assertThat(Command.of("bash", "-c", complete, script.toString(), "lakeferry", "pre")
                        .runForOutput())
                .isEqualTo("preview\n");
        assertThat(Command.of("bash", "-c", complete, script.toString(), "lakeferry", "run", "--fu")
                        .runForOutput())
                .isEqualTo("--full-refresh\n");
        assertThat(Command.of("bash", "-c", complete, script.toString(), "lakeferry", "run", "-o", "j")
                        .runForOutput())
                .isEqualTo("json\n");
        assertThat(Command.ofLakeferry("help", "run").runForOutput()).contains("--full-refresh");
    }
}
