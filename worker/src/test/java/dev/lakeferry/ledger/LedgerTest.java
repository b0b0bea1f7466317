package dev.lakeferry.ledger;

import static dev.lakeferry.io.context.TestWorkerContext.WORKER_CONTEXT;

import dev.lakeferry.common.path.FileNameTemplate;
import dev.lakeferry.connector.PostgresFixture;
import dev.lakeferry.connector.delta.DeltaDestination;
import dev.lakeferry.connector.delta.log.ReaderVersionPolicy;
import dev.lakeferry.connector.delta.log.TableLocation;
import dev.lakeferry.connector.duckdb.DuckDbConnectionFactory;
import dev.lakeferry.connector.duckdb.DuckDbDialect;
import dev.lakeferry.connector.file.destination.FilesDestination;
import dev.lakeferry.connector.file.destination.OutputDirectory;
import dev.lakeferry.connector.file.destination.OutputFormat;
import dev.lakeferry.connector.jdbc.SqlDatabase;
import dev.lakeferry.connector.memory.InMemoryDestination;
import dev.lakeferry.engine.LoadFixtures;
import dev.lakeferry.io.storage.local.LocalStore;
import dev.lakeferry.spi.destination.Destination;
import dev.lakeferry.testkit.IntegrationTest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

/** Runs the {@link LedgerContract} for each kind of destination. */
class LedgerTest {
    @TempDir
    Path tempDirectory;

    @Nested
    @IntegrationTest
    class InPostgres extends LedgerContract {
        private final PostgresFixture postgres = PostgresFixture.create();

        @Override
        protected Destination openDestination() {
            return closeAfterTest(LoadFixtures.openDatabase(postgres.server(), postgres.database()))
                    .createDestination(null, "t", SqlDatabase.IfMissing.CREATE);
        }
    }

    @Nested
    class InDuckDb extends LedgerContract {
        private SqlDatabase database;

        /** A DuckDB file has only one writer, so all destinations share its connection. */
        @Override
        protected boolean supportsConcurrentTransactions() {
            return false;
        }

        @Override
        protected Destination openDestination() {
            if (database == null) {
                database = closeAfterTest(new SqlDatabase(new DuckDbDialect(
                        new DuckDbConnectionFactory(
                                tempDirectory.resolve("t.duckdb"), Duration.ZERO, _ -> {}, WORKER_CONTEXT),
                        WORKER_CONTEXT.memory())));
            }
            return database.createDestination(null, "t", SqlDatabase.IfMissing.CREATE);
        }
    }

    @Nested
    class InFiles extends LedgerContract {
        @Override
        protected Destination openDestination() {
            OutputFormat format = LoadFixtures.createOutputFormat(Map.of("format", "jsonl"));
            OutputDirectory directory =
                    new OutputDirectory(openStore(), "", FileNameTemplate.parse("{table_name}/{file_id}"), format, 1);
            return new FilesDestination(
                    directory, new FileNameTemplate.TableInfo(null, "t", "sync", "jsonl"), List.of(), WORKER_CONTEXT);
        }
    }

    @Nested
    class InDelta extends LedgerContract {
        @Override
        protected Destination openDestination() {
            return new DeltaDestination(
                    new TableLocation(openStore(), "t/", _ -> Optional.empty()),
                    List.of(),
                    new DeltaDestination.IfMissing.Create(),
                    ReaderVersionPolicy.UNLIMITED,
                    WORKER_CONTEXT);
        }
    }

    @Nested
    class InMemory extends LedgerContract {
        private final InMemoryDestination destination = new InMemoryDestination();

        @Override
        protected Destination openDestination() {
            return destination;
        }
    }

    private LocalStore openStore() {
        return new LocalStore(tempDirectory, "out", tempDirectory, WORKER_CONTEXT.executor());
    }
}
