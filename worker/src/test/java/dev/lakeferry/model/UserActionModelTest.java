package dev.lakeferry.model;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.io.context.ContextOverrides;
import dev.lakeferry.model.ModelDestination.Kind;
import dev.lakeferry.testkit.IntegrationTest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random histories of what users change between runs. Each run either fails and changes nothing beyond whole valid files, or
 * leaves the destination equal to the model. A run may fail only for a reason that the model knows.
 */
@IntegrationTest
class UserActionModelTest {
    private static final int HISTORY_COUNT = Integer.getInteger("model.histories", 100);
    private static final long FIRST_SEED = Long.getLong("model.seed", 0);

    /** DuckDB is the slowest to open, so it has the smallest share. */
    private static final List<Kind> DESTINATIONS = List.of(
            Kind.DUCKDB,
            Kind.POSTGRES,
            Kind.DELTA,
            Kind.FILES,
            Kind.POSTGRES,
            Kind.DELTA,
            Kind.FILES,
            Kind.POSTGRES,
            Kind.DELTA,
            Kind.FILES);

    @TempDir
    Path directory;

    @RegisterExtension
    final ContextOverrides context = new ContextOverrides();

    /** The seed selects the destination, the parallelism and the split size, so a failed history can be repeated by its seed alone. */
    @Test
    @Timeout(value = 3, unit = TimeUnit.HOURS)
    void matchesModelUnlessRunFails() throws Exception {

        List<String> failures = new ArrayList<>();
        int failedRunCount = 0;
        try (ModelDatabase database = new ModelDatabase();
                Connection parquetReader = DriverManager.getConnection("jdbc:duckdb:")) {
            for (long seed = FIRST_SEED; seed < FIRST_SEED + HISTORY_COUNT; seed++) {
                context.setParallelism(List.of(1, 2, 8).get((int) (seed % 3)));
                context.setMaxSplitBytes(seed % 7 < 4 ? 10 + seed % 31 : Long.MAX_VALUE);
                Path historyDirectory = Files.createDirectory(directory.resolve("history-" + seed));
                try {
                    failedRunCount += new UserHistory(
                                    seed,
                                    DESTINATIONS.get((int) (seed % DESTINATIONS.size())),
                                    historyDirectory,
                                    database,
                                    parquetReader)
                            .execute();
                } catch (AssertionError e) {
                    failures.add(e.getMessage());
                }
                FileUtils.deleteDirectory(historyDirectory.toFile());
            }
        }
        System.out.printf(
                "%d histories, %d runs that stopped as allowed, %d histories that violate the model%n",
                HISTORY_COUNT, failedRunCount, failures.size());
        assertThat(failures)
                .withFailMessage(() -> failures.stream()
                        .sorted(Comparator.comparingInt(String::length))
                        .limit(20)
                        .collect(joining("\n\n")))
                .isEmpty();
    }
}
