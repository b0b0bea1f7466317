package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.connector.DestinationFixture;
import dev.lakeferry.connector.DuckDbFixture;
import dev.lakeferry.connector.ParquetFilesFixture;
import dev.lakeferry.connector.PostgresFixture;
import dev.lakeferry.connector.delta.DeltaTableFixture;
import dev.lakeferry.testkit.IntegrationTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** Runs {@link ProvenanceContract} on each kind of destination, and renames or moves that destination. */
@IntegrationTest
class ProvenanceTest {
    abstract static class DatabaseContract extends TableProvenanceContract {
        final CliResult loadInto(String table, String glob) throws IOException {
            return runManifests(createStream("s", "in", "files: {path: '%s'}".formatted(glob))
                    + createSync("s", "", "s").replace("as: t", "as: " + table));
        }

        @Test
        void followsARenamedTable() throws Exception {
            writeFile("in/1.csv", "id\n1\n");
            loadInto("r", "*").assertSucceeded();

            execute("ALTER TABLE r RENAME TO r2");
            writeFile("in/2.csv", "id\n2\n");
            assertThat(loadInto("r2", "*").assertSucceeded().rowsWritten()).isEqualTo(1);

            execute("ALTER TABLE r2 RENAME TO t");
            assertThat(loadInto("r2", "*").assertSucceeded().rowsWritten()).isEqualTo(2);
            loadInto("t", "*").assertSucceeded();

            assertThat(readIds()).containsExactly("1", "2");
            assertThat(query("SELECT table_name FROM _lakeferry_state")).containsExactlyInAnyOrder("r2", "t");
        }

        @Test
        void followsTablesThatSwapNames() throws Exception {
            writeFile("in/1.csv", "id\n1\n");
            writeFile("in/2.csv", "id\n2\n");
            loadInto("t", "1*").assertSucceeded();
            loadInto("u", "2*").assertSucceeded();

            execute("ALTER TABLE t RENAME TO swap; ALTER TABLE u RENAME TO t; ALTER TABLE swap RENAME TO u");
            loadInto("t", "*").assertSucceeded();
            loadInto("u", "*").assertSucceeded();

            assertThat(readIds()).containsExactly("1", "2");
            assertThat(query("SELECT id FROM u ORDER BY id")).containsExactly("1", "2");
        }

        @Test
        void keepsProgressForARebuiltTableAndItsBackup() throws Exception {
            writeFile("in/1.csv", "id\n1\n");
            loadInto("t", "*").assertSucceeded();

            execute("ALTER TABLE t RENAME TO backup; CREATE TABLE t AS SELECT * FROM backup");

            assertThat(loadInto("backup", "*").assertSucceeded().rowsWritten()).isZero();
            assertThat(loadInto("t", "*").assertSucceeded().rowsWritten()).isZero();
        }
    }

    @Nested
    class IntoPostgres extends DatabaseContract {
        @Override
        DestinationFixture createDestination() {
            return PostgresFixture.create();
        }

        @Test
        void followsATableIntoAnotherSchema() throws Exception {
            writeFile("in/1.csv", "id\n1\n");
            loadInto("t", "*").assertSucceeded();

            execute("CREATE SCHEMA archive; ALTER TABLE t SET SCHEMA archive");

            assertThat(loadInto("t, namespace: archive", "*").assertSucceeded().filesSkipped())
                    .isEqualTo(1);
        }

        @Test
        void ignoresObjectIdsFromAnotherServer() throws Exception {
            writeFile("in/1.csv", "id\n1\n");
            loadInto("u", "*").assertSucceeded();

            execute("""
                    CREATE TABLE t (id bigint);
                    UPDATE _lakeferry_state SET table_identity = 't'::regclass::oid || '@1/1'""");

            assertThat(loadInto("t", "*").assertSucceeded().rowsWritten()).isEqualTo(1);
            assertThat(loadInto("u", "*").assertSucceeded().rowsWritten()).isZero();
        }
    }

    @Nested
    class IntoDuckDb extends DatabaseContract {
        @Override
        DestinationFixture createDestination() {
            return new DuckDbFixture(tempDirectory, "a.duckdb");
        }
    }

    @Nested
    class IntoDelta extends TableProvenanceContract {

        @Override
        DestinationFixture createDestination() {
            return DeltaTableFixture.createLocal(tempDirectory);
        }

        @Test
        void stopsWhenTheSourceIsTheDestination() throws Exception {
            writeFile("in/a.csv", "id,v\n1,kept\n");
            runSync("s", "in", ALL_CSV, "").assertSucceeded();
            Path table;
            try (Stream<Path> logs = Files.find(tempDirectory, 4, (path, _) -> path.endsWith("_delta_log"))) {
                table = logs.findFirst().orElseThrow().getParent();
            }
            Files.createSymbolicLink(tempDirectory.resolve("link"), table.getParent());

            runSync("s", "link", "delta: {path: t}, undeclaredColumns: Ignore, columns: [{name: id}]", "mode: Replace")
                    .assertFailed(2, ErrorCode.SOURCE_IS_DESTINATION, "is both the source and the destination");

            assertThat(query("SELECT v FROM t")).containsExactly("kept");
        }
    }

    @Nested
    class IntoFiles extends ProvenanceContract {

        @Override
        DestinationFixture createDestination() {
            return new ParquetFilesFixture(tempDirectory.resolve("out"), "first");
        }

        private List<Path> listOutput() throws IOException {
            try (Stream<Path> paths = Files.walk(tempDirectory.resolve("out"))) {
                return paths.sorted().toList();
            }
        }

        @Test
        void replacesTheFilesOfAMovedDirectory() throws Exception {
            writeFile("in/a.csv", "id\n1\n");
            runSync("s", "in", ALL_CSV, "").assertSucceeded();

            Files.move(tempDirectory.resolve("out/first"), tempDirectory.resolve("out/second"));
            destination = new ParquetFilesFixture(tempDirectory.resolve("out"), "second");
            assertThat(runSync("renamed", "in", ALL_CSV, "").assertSucceeded().rowsWritten())
                    .isZero();
            runSync("renamed", "in", ALL_CSV, "", "--full-refresh").assertSucceeded();

            assertThat(readIds()).containsExactly("1");
        }

        @Test
        void needsTheCommitRecordsOfARenamedTable() throws Exception {
            writeFile("in/a.csv", "id\n1\n");
            runSync("s", "in", ALL_CSV, "").assertSucceeded();
            String renamed =
                    createStream("s", "in", ALL_CSV) + createSync("s", "", "s").replace("as: t", "as: u");

            Files.move(tempDirectory.resolve("out/first/t"), tempDirectory.resolve("out/first/u"));
            runManifests(renamed).assertFailed(2, ErrorCode.OUTPUT_RENAMED, "_lakeferry/t/ to", "_lakeferry/u/");
            Files.move(
                    tempDirectory.resolve("out/first/_lakeferry/t"), tempDirectory.resolve("out/first/_lakeferry/u"));
            assertThat(runManifests(renamed).assertSucceeded().rowsWritten()).isZero();
            runManifests(renamed, "--full-refresh").assertSucceeded();

            assertThat(readIds()).containsExactly("1");
        }

        @Test
        void writesNothingInAnIdleRun() throws Exception {
            writeFile("in/a.csv", "id\n1\n");
            for (String sync : List.of("one", "two", "one")) {
                runSync(sync, "in", ALL_CSV, "").assertSucceeded();
            }
            List<Path> before = listOutput();

            runSync("two", "in", ALL_CSV, "").assertSucceeded();
            runSync("one", "in", ALL_CSV, "").assertSucceeded();

            assertThat(listOutput()).isEqualTo(before);
        }
    }
}
