package dev.lakeferry.e2e;

import static dev.lakeferry.testkit.RuncContainer.LAUNCHER_PATH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.RuncContainer;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The worker under runc, on the linked Java runtime, as the image's user and with a pod's memory limit. */
class ContainerTest {
    private static final String DATA_PATH = "/data";

    @TempDir
    Path dataDirectory;

    @TempDir
    Path scratchDirectory;

    @BeforeAll
    static void skipWithoutRunc() {
        RuncContainer.findUnavailabilityReason().ifPresent(reason -> abort(reason));
    }

    private Command.Result runInContainer(String javaOptions, String... commandLine) {
        try (var container = new RuncContainer(RuncContainer.WORKER_MEMORY_BYTES)) {
            return container
                    .mountWritable(DATA_PATH, dataDirectory)
                    .mountWritable("/tmp", scratchDirectory)
                    .withEnvironment("JAVA_OPTS", javaOptions)
                    .createCommand(List.of(commandLine))
                    .run();
        }
    }

    /** Runs the Syncs in {@code manifests}, which can use the Connections {@code local} and {@code duckdb}. */
    private Command.Result runSyncs(String manifests) throws IOException {
        Files.writeString(
                dataDirectory.resolve("m.yaml"),
                Manifests.formatLocalConnection("local", Path.of(DATA_PATH))
                        + Manifests.formatResource(
                                "Connection", "duckdb", "duckdb: {path: %s/t.duckdb}".formatted(DATA_PATH))
                        + manifests);
        Command.Result result = runInContainer("", LAUNCHER_PATH, "run", "-f", DATA_PATH + "/m.yaml", "-o", "json");
        assertThat(result.exitStatus()).as(result.err()).isZero();
        return result;
    }

    private static String formatRoute(
            String name, String source, String streamFields, String target, String destination) {
        return Manifests.formatStream(name, source, streamFields)
                + Manifests.formatResource(
                        "Sync",
                        name,
                        "streams: [{name: %s}], destination: {connectionRef: {name: %s}, %s}, mode: Replace, addSourceFile: false"
                                .formatted(name, target, destination));
    }

    @Test
    void enforcesUserReadOnlyRootAndMemoryLimit() {
        Command.Result shell = runInContainer("", "sh", "-c", "id -u; touch /file");
        assertThat(shell.out()).isEqualTo("65532\n");
        assertThat(shell.err()).contains("Read-only file system");

        assertThat(runInContainer("-Xms600m -XX:+AlwaysPreTouch", LAUNCHER_PATH, "--version")
                        .exitStatus())
                .isEqualTo(RuncContainer.KILLED_EXIT_STATUS);
    }

    @Test
    void startsLinkedRuntimeWithItsCacheAndHalfOfTheLimitAsHeap() {
        Command.Result result = runInContainer(
                "-XX:AOTMode=on -XshowSettings:properties -XX:+PrintFlagsFinal", LAUNCHER_PATH, "--version");

        assertThat(result.err()).contains("java.home = /opt/lakeferry/lib/runtime");
        assertThat(result.out()).containsPattern(" MaxHeapSize += %d ".formatted(256 << 20));
        assertThat(result.exitStatus()).isZero();
    }

    /** Each Sync reads what the previous one wrote. */
    @Test
    void usesCharacterSetsTimeZonesTlsAndEveryConnector() throws IOException {
        Postgres postgres = Postgres.getShared();
        String database = postgres.createUniqueDatabase();
        String blobContainer = Azurite.getShared().createContainer();
        // This character set is in the module jdk.charsets on every platform.
        Files.writeString(
                dataDirectory.resolve("a.csv"), "city,at\n東京,2024-07-01 12:00:00\n", Charset.forName("ISO-2022-JP"));
        String verifiedPostgres = Manifests.formatConnection(
                "postgres",
                "postgres: {host: localhost, port: %d, database: %s, sslMode: verify-full}"
                        .formatted(postgres.getPort(), database),
                "username: %s, password: '%s', ca.crt: \"%s\""
                        .formatted(
                                postgres.getUsername(),
                                postgres.getPassword(),
                                Files.readString(postgres.getCaCertificate()).replace("\n", "\\n")));

        runSyncs(verifiedPostgres
                + Manifests.formatAzureConnection("lake", Azurite.getShared())
                + formatRoute(
                        "a",
                        "local",
                        "files: {path: a.csv, encoding: ISO-2022-JP, timeZone: Asia/Tokyo}, columns: [{name: at, type: timestamptz}]",
                        "duckdb",
                        "table: {}")
                + formatRoute(
                        "b", "duckdb", "table: {name: a}", "lake", "delta: {basePath: %s}".formatted(blobContainer))
                + formatRoute(
                        "c",
                        "lake",
                        "delta: {path: %s/b}".formatted(blobContainer),
                        "local",
                        "files: {path: out, compression: zstd}")
                + formatRoute("d", "local", "files: {path: 'out/c/*'}", "local", "files: {path: out, format: avro}")
                + formatRoute("e", "local", "files: {path: 'out/d/*'}", "postgres", "table: {}"));

        assertThat(postgres.query(database, "SELECT city, at AT TIME ZONE 'UTC' FROM e"))
                .containsExactly(List.of("東京", "2024-07-01 03:00:00"));
    }

    /** DuckDB allocates outside the heap. {@code ./dev bench memory} runs all routes on larger files. */
    @Test
    void loadsFileLargerThanTheMemoryLimitIntoDuckDb() throws IOException {
        Path csv = NumberedRows.write(dataDirectory.resolve("a.csv"), 1, 2_200_000, 250);
        assertThat(Files.size(csv)).isGreaterThan(RuncContainer.WORKER_MEMORY_BYTES);

        assertThat(runSyncs(formatRoute("a", "local", "files: {path: a.csv}", "duckdb", "table: {}"))
                        .out())
                .contains("\"rowsWritten\":2200000");
    }
}
