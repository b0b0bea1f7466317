package dev.lakeferry.spi.source;

import static dev.lakeferry.io.context.TestWorkerContext.WORKER_CONTEXT;
import static java.util.stream.Collectors.joining;

import dev.lakeferry.api.sync.SyncSpec.Mode;
import dev.lakeferry.connector.DestinationFixture;
import dev.lakeferry.connector.DuckDbFixture;
import dev.lakeferry.connector.PostgresFixture;
import dev.lakeferry.connector.delta.DeltaTableFixture;
import dev.lakeferry.connector.memory.InMemoryFileSource;
import dev.lakeferry.connector.memory.InMemoryRangeSource;
import dev.lakeferry.engine.TestSync;
import dev.lakeferry.runtime.ConnectionContexts;
import dev.lakeferry.runtime.ConnectorRegistry;
import dev.lakeferry.runtime.manifest.ManifestSet;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

/** Runs the {@link SourceContract} for each kind of source. */
class SourceTest {
    private static final String HEADER = "id,name";

    @TempDir
    Path tempDirectory;

    @Nested
    class FromLocalFiles extends SourceContract {
        @Override
        protected void insertRows(List<Map<String, String>> rows) throws IOException {
            Path file = new TestDirectory(tempDirectory)
                    .write(formatFileName(rows), String.join("\n", prependHeader(formatLines(rows))));
            // The source would wait for the quiet period of a recently modified file.
            Files.setLastModifiedTime(file, FileTime.from(Instant.EPOCH));
        }

        @Override
        protected Source createSource() {
            return createStreamSource(
                    Manifests.formatLocalConnection("target", tempDirectory), "files: {path: '*.csv'}");
        }

        @Override
        protected boolean dividesItems() {
            return true;
        }
    }

    abstract class DatabaseContract extends SourceContract {
        abstract DestinationFixture getDatabase();

        @Override
        protected void insertRows(List<Map<String, String>> rows) throws SQLException {
            getDatabase()
                    .execute("CREATE TABLE IF NOT EXISTS t (id bigint PRIMARY KEY, name text); INSERT INTO t VALUES "
                            + rows.stream()
                                    .map(row -> "(%s, '%s')".formatted(row.get("id"), row.get("name")))
                                    .collect(joining(", ")));
        }

        @Override
        protected Source createSource() {
            return createStreamSource(getDatabase().getConnectionManifest(), "table: {name: t}, cursor: {column: id}");
        }
    }

    @Nested
    @IntegrationTest
    class FromPostgres extends DatabaseContract {
        private final PostgresFixture database = PostgresFixture.create();

        @Override
        DestinationFixture getDatabase() {
            return database;
        }
    }

    @Nested
    class FromDuckDb extends DatabaseContract {
        @Override
        DestinationFixture getDatabase() {
            return new DuckDbFixture(tempDirectory, "source.duckdb");
        }
    }

    @Nested
    class FromDelta extends SourceContract {
        private final InMemoryFileSource files = new InMemoryFileSource();
        private DeltaTableFixture lake;
        private TestSync writer;

        @Override
        protected void insertRows(List<Map<String, String>> rows) {
            if (lake == null) {
                lake = DeltaTableFixture.createLocal(tempDirectory);
                writer = new TestSync(files, lake.openDestination(lake.openStore())).setAddSourceFile(false);
            }
            files.putFile(formatFileName(rows), prependHeader(formatLines(rows)));
            writer.run().assertSucceeded();
        }

        @Override
        protected Source createSource() {
            return createStreamSource(lake.getConnectionManifest(), "delta: {path: t}");
        }

        @Override
        protected boolean dividesItems() {
            return true;
        }
    }

    @Nested
    class FromInMemoryFiles extends SourceContract {
        private final InMemoryFileSource files = new InMemoryFileSource();

        @Override
        protected void insertRows(List<Map<String, String>> rows) {
            files.putFile(formatFileName(rows), prependHeader(formatLines(rows)));
        }

        @Override
        protected Source createSource() {
            return files;
        }

        @Override
        protected boolean dividesItems() {
            return true;
        }
    }

    @Nested
    class FromInMemoryRanges extends SourceContract {
        private final InMemoryRangeSource table = new InMemoryRangeSource(HEADER);

        @Override
        protected void insertRows(List<Map<String, String>> rows) {
            table.insertRows(formatLines(rows));
        }

        @Override
        protected Source createSource() {
            return table;
        }

        @Override
        protected boolean dividesItems() {
            return true;
        }
    }

    private static String formatFileName(List<Map<String, String>> rows) {
        return rows.getFirst().get("id") + ".csv";
    }

    private static String[] prependHeader(String[] lines) {
        return ArrayUtils.addFirst(lines, HEADER);
    }

    /** Creates the source of a Stream with {@code streamFields}, whose Connection is named {@code target}. */
    private Source createStreamSource(String connectionManifest, String streamFields) {
        Path file = new TestDirectory(tempDirectory)
                .write("stream.yaml", connectionManifest + Manifests.formatStream("t", "target", streamFields));
        ManifestSet manifests = ManifestSet.read(List.of(file));
        return new ConnectorRegistry(WORKER_CONTEXT)
                .openConnector(ConnectionContexts.fromManifests(manifests, "", "target"))
                .createSource(manifests.selectStream("t").spec(), Mode.APPEND);
    }
}
