package dev.lakeferry.cli;

import dev.lakeferry.cli.SampleWorkspace.Store;
import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.Loopback;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Writes the samples of {@link StoredFormatsTest} with a released build. {@code docs/development.md} has the command. */
@EnabledIfSystemProperty(named = "samples.launcher", matches = ".+")
@IntegrationTest
class SampleGenerator {
    /** Each rejection is a commit, and a journal gets a snapshot after 20 commits. */
    private static final int BAD_FILE_COUNT = 21;

    @ParameterizedTest
    @EnumSource
    void writeSample(Store store) throws IOException, SQLException {
        try (TestDirectory directory = TestDirectory.create("sample")) {
            SampleWorkspace workspace = new SampleWorkspace(directory.path());
            // The first of several workers records "undivided" when it has to create a table.
            int workerCount = store == Store.DUCKDB ? 1 : 2;
            for (int worker = 0; worker < workerCount; worker++) {
                createJob(workspace, store, "sample", 1)
                        .addArguments("--workers=" + workerCount, "--worker=" + worker)
                        .runForOutput();
            }
            for (int i = 0; i < BAD_FILE_COUNT; i++) {
                workspace.writeInput("orders/bad-" + i + ".csv", SampleWorkspace.BAD_CONTENT);
            }
            workspace.writeInput("report.csv", "id\n2\n3\n");
            createJob(workspace, store, "sample", 2).runForOutput();
            createJob(workspace, store, "ties", 1).runForOutput();

            if (store == Store.POSTGRES) {
                Files.writeString(
                        workspace.getOutputDirectory().resolve("postgres.sql"), dumpDatabase(workspace.getDatabase()));
            }
            Path archive = Path.of(System.getProperty("samples.directory"), store.getArchiveName());
            try (FileSystem zip = FileSystems.newFileSystem(archive, Map.of("create", true))) {
                PathUtils.copyDirectory(workspace.getOutputDirectory(), zip.getPath("/"));
            }
        }
    }

    private static Command createJob(SampleWorkspace workspace, Store store, String sync, long ordinal) {
        return Command.of(System.getProperty("samples.launcher"))
                .addArguments(workspace.createJobArguments(store, sync, ordinal).toArray(String[]::new));
    }

    /** Omits comments, session settings and psql's own commands, so that JDBC can run the dump. */
    private static String dumpDatabase(String database) {
        Postgres postgres = Postgres.getShared();
        return Command.ofTool(
                        "pg_dump",
                        "--inserts",
                        "--no-owner",
                        "--host=" + Loopback.HOST,
                        "--port=" + postgres.getPort(),
                        "--username=" + postgres.getUsername(),
                        database)
                .withEnvironment("PGPASSWORD", postgres.getPassword())
                .runForOutput()
                .lines()
                .filter(line -> !line.matches("|(--|\\\\|SET |SELECT pg_catalog\\.set_config).*"))
                .collect(Collectors.joining("\n", "", "\n"));
    }
}
