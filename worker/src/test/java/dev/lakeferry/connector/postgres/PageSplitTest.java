package dev.lakeferry.connector.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import dev.lakeferry.api.connection.PostgresSpec;
import dev.lakeferry.common.auth.PostgresServer;
import dev.lakeferry.common.auth.SecretValue;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.net.CaCertificates;
import dev.lakeferry.connector.jdbc.source.SqlSource;
import dev.lakeferry.connector.jdbc.source.SqlSourceConfig;
import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.LongVector;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.spi.source.LedgerLookup;
import dev.lakeferry.spi.source.ScanOptions;
import dev.lakeferry.spi.source.SourceItem;
import dev.lakeferry.spi.source.Split;
import dev.lakeferry.spi.source.SplitSequence;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.Loopback;
import dev.lakeferry.testkit.PgBouncer;
import dev.lakeferry.testkit.Postgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads the page splits of a table while other sessions change it, as a role without superuser privileges. */
@IntegrationTest
class PageSplitTest {
    private static final List<Long> ALL_IDS =
            LongStream.rangeClosed(1, 2000).boxed().toList();

    private final Postgres postgres = Postgres.getShared();
    private final String database = postgres.createUniqueDatabase();
    private final String role = database + "_reader";
    private final SqlSource source = createSource(postgres.getPort(), role);

    @BeforeEach
    void createTable() {
        execute("""
                CREATE ROLE %1$s LOGIN PASSWORD '%2$s';
                CREATE SCHEMA s;
                CREATE TABLE s.t (id bigint PRIMARY KEY);
                INSERT INTO s.t SELECT generate_series(1, 2000);
                GRANT USAGE ON SCHEMA s TO %1$s;
                GRANT SELECT ON s.t TO %1$s""".formatted(role, postgres.getPassword()));
    }

    @AfterEach
    void releaseSplits() {
        source.releaseSplits();
    }

    private void execute(String sql) {
        postgres.execute(database, sql);
    }

    private SqlSource createSource(int port, String username) {
        PostgresServer server = new PostgresServer(
                Loopback.HOST,
                port,
                database,
                PostgresSpec.SslMode.DISABLE,
                username,
                new SecretValue(postgres.getPassword()),
                CaCertificates.NONE,
                null);
        return new SqlSource(
                new PostgresSourceDialect(
                        new PostgresConnectionFactory(server, WorkerContext.create()), Duration.ofSeconds(1)),
                new SqlSourceConfig(
                        new SqlSourceConfig.Table("s", "t"),
                        null,
                        List.of(),
                        SqlSourceConfig.DuplicateHandling.DUPLICATE));
    }

    private static List<Split> planSplits(SqlSource source) {
        return planSplits(source, 30_000);
    }

    private static List<Split> planSplits(SqlSource source, long targetBytes) {
        SourceItem item = source.enumerateItems(LedgerLookup.EMPTY, new ScanOptions(false, false, _ -> {}))
                .next()
                .getFirst();
        return source.planSplits(item, ReadOptions.ALL_COLUMNS, targetBytes);
    }

    private void awaitBlockedSession() {
        await().until(() -> !postgres.query(
                        database,
                        "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'")
                .isEmpty());
    }

    private static boolean readBatch(BatchReader reader, List<Long> ids) {
        Batch batch = new Batch(reader.getSchema(), 100);
        boolean hasRows = reader.read(batch);
        for (int row = 0; hasRows && row < batch.getRowCount(); row++) {
            ids.add(((LongVector) batch.getVector(0)).get(row));
        }
        return hasRows;
    }

    /** Starts the later splits on a second thread while the first split holds a session. */
    private List<Long> readConcurrently(List<Split> splits, boolean expectsSecondSession) throws InterruptedException {
        assertThat(splits).hasSizeGreaterThan(2);
        List<Long> ids = new ArrayList<>();
        List<Long> laterIds = new ArrayList<>();
        Thread laterReader =
                new Thread(() -> splits.stream().skip(1).forEach(split -> laterIds.addAll(readSplit(split))));
        try (SplitSequence first = source.openSplits(splits.subList(0, 1), ReadOptions.ALL_COLUMNS)) {
            BatchReader reader = first.openNextSplit();
            readBatch(reader, ids);
            laterReader.start();
            Thread.State expectedState = expectsSecondSession ? Thread.State.TERMINATED : Thread.State.WAITING;
            await().until(() -> laterReader.getState() == expectedState);
            readRemainingBatches(reader, ids);
        }
        laterReader.join();
        ids.addAll(laterIds);
        return ids;
    }

    private static void readRemainingBatches(BatchReader reader, List<Long> ids) {
        boolean hasRows = true;
        while (hasRows) {
            hasRows = readBatch(reader, ids);
        }
    }

    private List<Long> readSplit(Split split) {
        List<Long> ids = new ArrayList<>();
        try (SplitSequence readers = source.openSplits(List.of(split), ReadOptions.ALL_COLUMNS)) {
            readRemainingBatches(readers.openNextSplit(), ids);
        }
        return ids;
    }

    @Test
    void readsOneSnapshotOnSeveralConnections() throws InterruptedException {
        List<Split> splits = planSplits(source);
        execute("""
                UPDATE s.t SET id = -id WHERE id % 2 = 0;
                DELETE FROM s.t WHERE id > 1500;
                INSERT INTO s.t VALUES (5000);
                CREATE TABLE s.child () INHERITS (s.t)""");
        execute("VACUUM s.t");
        assertThat(readConcurrently(splits, true)).isEqualTo(ALL_IDS);
    }

    @Test
    void sharesOneSessionAtTheConnectionLimit() throws InterruptedException {
        List<Split> splits = planSplits(source);
        execute("ALTER ROLE %s CONNECTION LIMIT 1".formatted(role));
        assertThat(readConcurrently(splits, false)).isEqualTo(ALL_IDS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ALTER TABLE s.t ALTER id TYPE numeric", "REINDEX TABLE s.t"})
    void sharesOneSessionWhileDdlWaitsForTheSnapshot(String statement) throws Exception {
        List<Split> splits = planSplits(source);
        CompletableFuture<Void> ddl = CompletableFuture.runAsync(() -> execute(statement));
        awaitBlockedSession();
        assertThat(readConcurrently(splits, false)).isEqualTo(ALL_IDS);
        source.releaseSplits();
        ddl.get();
    }

    /** The reader takes its snapshot before it waits for the lock, so that it would see none of the rewritten rows. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        30000   | TRUNCATE s.t; INSERT INTO s.t SELECT generate_series(1, 2000)
        9000000 | TRUNCATE s.t; INSERT INTO s.t SELECT generate_series(1, 2000)
        30000   | ALTER TABLE s.t ALTER id TYPE bigint USING id + 0
        9000000 | ALTER TABLE s.t ALTER id TYPE bigint USING id + 0
        """)
    void failsIfTheTableIsRewrittenAfterTheSnapshot(long targetBytes, String rewrite) throws SQLException {
        assertReadFailsDuring(rewrite, targetBytes);
    }

    @ParameterizedTest
    @ValueSource(longs = {30_000, 9_000_000})
    void failsIfAnotherTableIsFilledAndRenamedAfterTheSnapshot(long targetBytes) throws SQLException {
        execute("CREATE TABLE s.next (LIKE s.t INCLUDING ALL); GRANT SELECT ON s.next TO " + role);
        assertReadFailsDuring(
                "INSERT INTO s.next TABLE s.t ORDER BY id; ALTER TABLE s.t RENAME TO previous; ALTER TABLE s.next RENAME TO t",
                targetBytes);
    }

    /** Commits {@code rewrite} while a read waits for its lock, and verifies that the read fails and that the next one succeeds. */
    private void assertReadFailsDuring(String rewrite, long targetBytes) throws SQLException {
        Supplier<List<Long>> readAllRows = () -> {
            try {
                return planSplits(source, targetBytes).stream()
                        .flatMap(split -> readSplit(split).stream())
                        .toList();
            } finally {
                source.releaseSplits();
            }
        };
        assertThat(readAllRows.get()).isEqualTo(ALL_IDS);
        CompletableFuture<List<Long>> blockedRead;
        try (Connection writer = postgres.connect(database);
                Statement statement = writer.createStatement()) {
            writer.setAutoCommit(false);
            statement.execute(rewrite);
            blockedRead = CompletableFuture.supplyAsync(readAllRows);
            awaitBlockedSession();
            writer.commit();
        }

        assertThat(blockedRead)
                .failsWithin(Duration.ofSeconds(30))
                .withThrowableThat()
                .havingCause()
                .withMessageContaining("truncated or rewritten")
                .isInstanceOfSatisfying(
                        Failure.class,
                        failure -> assertThat(failure.getErrorCode()).isEqualTo(ErrorCode.TRANSIENT_ERROR));
        assertThat(readAllRows.get()).isEqualTo(ALL_IDS);
    }

    @Test
    void failsIfTheTableOfAViewIsReplacedAfterTheSnapshot() throws SQLException {
        execute("ALTER TABLE s.t RENAME TO base; CREATE VIEW s.t AS TABLE s.base; GRANT SELECT ON s.t TO " + role);

        assertReadFailsDuring(
                "CREATE TABLE s.copy AS TABLE s.base; CREATE OR REPLACE VIEW s.t AS TABLE s.copy", 30_000);
    }

    @Test
    void failsIfTheNameRefersToAnotherTable() {
        List<Split> splits = planSplits(source);
        execute("""
                ALTER SCHEMA s RENAME TO old;
                CREATE SCHEMA s AUTHORIZATION %1$s;
                CREATE TABLE s.t (id bigint);
                GRANT SELECT ON s.t TO %1$s""".formatted(role));
        assertThatExceptionOfType(Failure.class)
                .isThrownBy(() -> readSplit(splits.getFirst()))
                .withMessageContaining("was replaced")
                .extracting(Failure::getErrorCode)
                .isEqualTo(ErrorCode.TRANSIENT_ERROR);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE s.child () INHERITS (s.t)",
                "ALTER TABLE s.t RENAME TO base; CREATE VIEW s.t AS TABLE s.base; GRANT SELECT ON s.t TO <role>",
                "ALTER TABLE s.t ENABLE ROW LEVEL SECURITY; CREATE POLICY every_row ON s.t USING (true)",
                "REVOKE SELECT ON s.t FROM <role>; GRANT SELECT (id) ON s.t TO <role>",
                "REVOKE EXECUTE ON FUNCTION pg_export_snapshot FROM PUBLIC"
            })
    void plansOneSplitIfPagesCannotBeReadSeparately(String statement) {
        execute(statement.replace("<role>", role));
        List<Split> splits = planSplits(source);
        assertThat(splits).hasSize(1);
        assertThat(readSplit(splits.getFirst())).isEqualTo(ALL_IDS);
    }

    @Test
    void plansOneSplitBehindAPooler() {
        try (PgBouncer pooler = PgBouncer.start(postgres)) {
            assertThat(planSplits(createSource(pooler.getPort(), postgres.getUsername())))
                    .hasSize(1);
        }
    }
}
