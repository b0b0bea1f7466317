package dev.lakeferry.engine;

import static dev.lakeferry.io.context.TestWorkerContext.WORKER_CONTEXT;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.sync.SyncSpec.Mode;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.connector.delta.DeltaTableFixture;
import dev.lakeferry.connector.duckdb.DuckDbConnectionFactory;
import dev.lakeferry.connector.duckdb.DuckDbDialect;
import dev.lakeferry.connector.jdbc.SqlDatabase;
import dev.lakeferry.connector.jdbc.SqlDialect;
import dev.lakeferry.connector.jdbc.SqlExecutor;
import dev.lakeferry.connector.postgres.PostgresConnectionFactory;
import dev.lakeferry.connector.postgres.PostgresDialect;
import dev.lakeferry.io.context.ContextOverrides;
import dev.lakeferry.io.storage.local.LocalStore;
import dev.lakeferry.protocol.RunIdentity;
import dev.lakeferry.protocol.StreamReport;
import dev.lakeferry.spi.destination.Destination;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.NightlyTest;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs random sequences of file changes, crashes and concurrent writers, and compares the table with a model. */
@IntegrationTest
class LoadModelPropertyTest {
    private static final int STEPS = 30;

    enum DestinationType {
        POSTGRES,
        DUCKDB,
        DELTA,
        DELTA_IN_AZURITE
    }

    /** Rows are maps from column to value, without NULLs. */
    private record File(List<Map<String, String>> rows, long modified) {}

    private final Postgres postgres = Postgres.getShared();
    private final String database = postgres.createUniqueDatabase();
    private final Map<String, File> files = new TreeMap<>();
    private final Map<String, List<Map<String, String>>> loaded = new TreeMap<>();
    private final Map<String, Map<String, String>> merged = new TreeMap<>();
    private final List<String> columns = new ArrayList<>(List.of("id", "v"));
    private Random random;
    private Mode mode;
    private DestinationType kind;
    private DeltaTableFixture lake;
    private long clock;
    private int extraFileCount;

    @TempDir
    Path tempDirectory;

    @RegisterExtension
    final ContextOverrides context = new ContextOverrides();

    @ParameterizedTest
    @CsvSource({
        "POSTGRES, APPEND, 1",
        "POSTGRES, MERGE, 3",
        "DUCKDB, APPEND, 5",
        "DUCKDB, MERGE, 6",
        "DELTA, APPEND, 7",
        "DELTA, MERGE, 8"
    })
    void matchesModelAfterEveryStep(DestinationType destinationType, Mode syncMode, long seed) throws Exception {
        runSteps(destinationType, syncMode, seed);
    }

    /** Each file is a commit group, so that an append to PostgreSQL writes several at once. */
    @Test
    void matchesModelWithConcurrentGroups() throws Exception {
        context.setParallelism(3);
        context.setMaxGroupBytes(1);
        extraFileCount = 3;
        runSteps(DestinationType.POSTGRES, Mode.APPEND, 11);
    }

    @NightlyTest
    @ParameterizedTest
    @CsvSource({
        "POSTGRES, APPEND, 2",
        "POSTGRES, MERGE, 4",
        "DELTA_IN_AZURITE, APPEND, 9",
        "DELTA_IN_AZURITE, MERGE, 10"
    })
    void matchesModelWithMoreSeedsAndInAzurite(DestinationType destinationType, Mode syncMode, long seed)
            throws Exception {
        runSteps(destinationType, syncMode, seed);
    }

    private void runSteps(DestinationType destinationType, Mode syncMode, long seed) throws Exception {
        kind = destinationType;
        lake = kind == DestinationType.DELTA
                ? DeltaTableFixture.createLocal(tempDirectory)
                : kind == DestinationType.DELTA_IN_AZURITE ? DeltaTableFixture.createInAzurite(tempDirectory) : null;
        mode = syncMode;
        random = new Random(seed);
        writeRandomFile("0.csv");
        for (int step = 0; step < STEPS; step++) {
            for (int changes = random.nextInt(4); changes > 0; changes--) {
                mutateSource();
            }
            for (int index = 0; index < extraFileCount && step % 3 == 0; index++) {
                writeRandomFile("%d-%d.csv".formatted(step, index));
            }
            boolean refresh = random.nextInt(6) == 0;
            runWithRandomFaults(
                    refresh ? RunIdentity.forCommandLine().withFullRefresh() : RunIdentity.forCommandLine());
            advanceModel(refresh);
            assertThat(readStoredRows())
                    .as("step %d", step)
                    .containsExactlyInAnyOrderElementsOf(
                            mode == Mode.MERGE
                                    ? merged.values()
                                    : loaded.values().stream()
                                            .flatMap(List::stream)
                                            .toList());
        }
    }

    private void mutateSource() throws IOException {
        String existing = List.copyOf(files.keySet()).get(random.nextInt(files.size()));
        switch (random.nextInt(7)) {
            case 0 -> columns.add("c" + columns.size());
            case 1, 2 -> writeRandomFile(existing);
            case 3 -> writeFile(existing, files.get(existing).rows);
            default -> writeRandomFile(random.nextInt(1000) + ".csv");
        }
    }

    private void writeRandomFile(String name) throws IOException {
        List<String> fileColumns = columns.stream()
                .filter(column -> !column.startsWith("c") || random.nextBoolean())
                .toList();
        List<Map<String, String>> rows = new ArrayList<>();
        for (int count = 1 + random.nextInt(5); count > 0; count--) {
            Map<String, String> row = new TreeMap<>();
            fileColumns.forEach(column -> row.put(
                    column, column.equals("id") ? Integer.toString(random.nextInt(15)) : "x" + random.nextInt()));
            rows.add(row);
        }
        writeFile(name, rows);
    }

    /** Writes the file with a random modification time that differs from all earlier ones. */
    private void writeFile(String name, List<Map<String, String>> rows) throws IOException {
        String text = Stream.concat(
                        Stream.of(rows.getFirst().keySet()), rows.stream().map(Map::values))
                .map(line -> String.join(",", line))
                .collect(joining("\n"));
        File file = new File(rows, random.nextInt(100) * 10_000L + ++clock);
        Files.setLastModifiedTime(
                new TestDirectory(tempDirectory).write("in/" + name, text), FileTime.fromMillis(file.modified));
        files.put(name, file);
    }

    private void advanceModel(boolean refresh) {
        if (refresh) {
            loaded.clear();
            merged.clear();
        }
        files.entrySet().stream()
                .sorted(Comparator.comparingLong(file -> file.getValue().modified))
                .forEach(file -> {
                    List<Map<String, String>> rows = file.getValue().rows;
                    if (!rows.equals(loaded.put(file.getKey(), rows))) {
                        rows.forEach(row -> merged.computeIfAbsent(row.get("id"), _ -> new TreeMap<>())
                                .putAll(row));
                    }
                });
    }

    private void runWithRandomFaults(RunIdentity trigger) throws Exception {
        int scenario = random.nextInt(3);
        if (scenario == 0) {
            AtomicInteger reads = new AtomicInteger(1 + random.nextInt(6));
            try {
                runLoad(trigger, () -> {
                    if (reads.decrementAndGet() <= 0) {
                        throw new Failure.Transient(ErrorCode.TRANSIENT_ERROR, "crash");
                    }
                });
            } catch (Failure.Transient e) {
                assertThat(e).hasMessage("crash");
            }
        }
        // A DuckDB file has one writer.
        Callable<StreamReport> worker = () -> runLoad(trigger, () -> {});
        try (ExecutorService executor = Executors.newCachedThreadPool()) {
            for (Future<StreamReport> run : executor.invokeAll(
                    Collections.nCopies(scenario == 1 && kind != DestinationType.DUCKDB ? 2 : 1, worker))) {
                run.get();
            }
        }
    }

    private SqlDialect createDialect() {
        return kind == DestinationType.DUCKDB
                ? new DuckDbDialect(
                        new DuckDbConnectionFactory(
                                tempDirectory.resolve("a.duckdb"), Duration.ZERO, _ -> {}, WORKER_CONTEXT),
                        WORKER_CONTEXT.memory())
                : new PostgresDialect(new PostgresConnectionFactory(
                        LoadFixtures.createServerConfig(postgres, database), WORKER_CONTEXT));
    }

    private StreamReport runLoad(RunIdentity trigger, Runnable beforeRead) {
        try (SqlDatabase database = new SqlDatabase(createDialect());
                Destination table = lake != null
                        ? lake.openDestination(lake.openStore())
                        : database.createDestination(null, "t", SqlDatabase.IfMissing.CREATE)) {
            return LoadFixtures.runLoad(
                    LoadFixtures.interceptReads(
                            new LocalStore(tempDirectory.resolve("in"), "in", tempDirectory, WORKER_CONTEXT.executor()),
                            beforeRead),
                    table,
                    mode,
                    trigger);
        }
    }

    private List<Map<String, String>> readStoredRows() throws SQLException {
        try (Connection connection =
                lake != null ? lake.connect() : createDialect().connect()) {
            return new SqlExecutor(connection).queryText("SELECT * FROM t", row -> {
                Map<String, String> values = new TreeMap<>();
                for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                    values.put(row.getMetaData().getColumnLabel(i), row.getString(i));
                }
                values.remove("_source_file");
                values.values().removeIf(Objects::isNull);
                return values;
            });
        }
    }

    @Test
    void runsNonIncrementalLoadOncePerTrigger() throws Exception {
        random = new Random(0);
        writeRandomFile("a.csv");
        Function<RunIdentity, Long> load = trigger -> {
            try (SqlDatabase target = new SqlDatabase(createDialect())) {
                return LoadFixtures.runLoad(
                                new LocalStore(
                                        tempDirectory.resolve("in"), "in", tempDirectory, WORKER_CONTEXT.executor()),
                                target.createDestination(null, "t", SqlDatabase.IfMissing.CREATE),
                                new LoadPolicy.WriteOptions(Mode.APPEND, false, false, List.of(), null, null),
                                trigger)
                        .filesLoaded();
            }
        };
        int rows = files.get("a.csv").rows.size();
        assertThat(Stream.of(
                                new RunIdentity("uid", 1, "spec", null, null),
                                new RunIdentity("uid", 1, "spec", null, null),
                                new RunIdentity("uid", 2, "spec", "again", null),
                                new RunIdentity("re-applied", 1, "spec", "again", null),
                                new RunIdentity("re-applied", 2, "spec", "again", null))
                        .map(load))
                .as("a second pod of a run reports the commit of the first")
                .containsExactly(1L, 1L, 1L, 0L, 1L);
        assertThat(readStoredRows()).hasSize(3 * rows);
        assertThat(Stream.of(
                                new RunIdentity("re-applied", 3, "spec", null, "left in Git"),
                                new RunIdentity("re-applied", 4, "spec", null, "left in Git"),
                                new RunIdentity("rebuilt", 1, "spec", null, "left in Git"))
                        .map(load))
                .containsExactly(1L, 1L, 0L);
        assertThat(readStoredRows()).hasSize(2 * rows);
    }
}
