package dev.lakeferry.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lakeferry.api.stream.CursorStatus;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.ResumePosition;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Constraint;
import dev.lakeferry.protocol.RunIdentity;
import dev.lakeferry.spi.destination.CommitConflictException;
import dev.lakeferry.spi.destination.Destination;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.destination.Transaction;
import dev.lakeferry.spi.destination.WritePlan;
import dev.lakeferry.spi.destination.WritePlan.WriteMode;
import dev.lakeferry.spi.ledger.Checkpoint;
import dev.lakeferry.spi.ledger.CommittedRuns.StreamRun;
import dev.lakeferry.spi.ledger.Ledger;
import dev.lakeferry.spi.ledger.LedgerEntry;
import dev.lakeferry.spi.ledger.ObservedHints;
import dev.lakeferry.spi.ledger.Provenance;
import dev.lakeferry.spi.ledger.RejectedFile;
import dev.lakeferry.spi.source.SourceItem;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * What every {@link Destination} must do with its ledger and its stored state. Results are read through a second
 * destination, so that they come from storage. The commit rules themselves are tested in {@link CommitValidatorTest}.
 */
public abstract class LedgerContract {
    private static final Instant MODIFIED = Instant.parse("2024-03-01T12:00:00.123456Z");
    private static final Column EMPTY_COLUMN =
            createInferredColumn(Scalar.STRING).withAddedConstraints(List.of(new Constraint.AllBlank()));

    private final List<AutoCloseable> resources = new ArrayList<>();
    private Destination destination;

    /**
     * Opens the table as another worker would. All calls of one test open the same table, which does not exist at
     * first. The contract closes the result.
     */
    protected abstract Destination openDestination();

    /** Returns whether two destinations of the table can each have an open transaction. */
    protected boolean supportsConcurrentTransactions() {
        return true;
    }

    /** Closes {@code resource} after the test, in reverse order of registration. */
    protected <T extends AutoCloseable> T closeAfterTest(T resource) {
        resources.add(resource);
        return resource;
    }

    @BeforeEach
    void createTable() {
        destination = openWorker();
        commit(destination, destination.loadTableState(), createSchemaPlan(List.of(EMPTY_COLUMN), List.of()));
    }

    @AfterEach
    void closeResources() throws Exception {
        for (AutoCloseable resource : resources.reversed()) {
            resource.close();
        }
    }

    @Test
    void storesAllFieldsOfEntries() {
        long size = 5L << 32;
        LedgerEntry file = createEntry("in/a.csv", 1);
        LedgerEntry appendBlob = new LedgerEntry(
                new SourceItem("in/log.csv", "\"0x8DC\"", size, Instant.parse("1969-12-31T23:59:59.999999Z")),
                new Checkpoint(size, "append-crc32c+crc32:00ff", new ResumePosition(size + 1, size + 2)),
                size + 3,
                1,
                UUID.randomUUID(),
                "sync/stream/run-1");
        LedgerEntry table = new LedgerEntry(
                new SourceItem("host/db/public/t", "", 0, Instant.EPOCH),
                new Checkpoint(0, "", null, "{\"column\":\"ü\",\"value\":\"a\\\\b'\"}\n"),
                0,
                1,
                UUID.randomUUID(),
                "run-1");

        append(file, appendBlob, table);

        assertThat(openLedger().findEntries(List.of("in/a.csv", "in/log.csv", "host/db/public/t", "in/missing.csv")))
                .isEqualTo(Map.of("in/a.csv", file, "in/log.csv", appendBlob, "host/db/public/t", table));
    }

    @Test
    void distinguishesUnusualNames() {
        List<String> names = List.of(
                "in/a",
                "in/A",
                "in/a ",
                "in/\u00e9",
                "in/e\u0301",
                "in/\uD83D\uDE00",
                "in/'\"\\;--",
                "in/line\nbreak\t",
                "in/%_?",
                "loaded in/a",
                "in/" + "\u6587".repeat(1024));
        LedgerEntry[] entries = names.stream().map(name -> createEntry(name, 1)).toArray(LedgerEntry[]::new);

        append(entries);

        Ledger ledger = openLedger();
        for (LedgerEntry entry : entries) {
            String name = entry.file().name();
            assertThat(ledger.findEntries(List.of(name, name))).isEqualTo(Map.of(name, entry));
        }
        assertThat(ledger.scanEntries()).containsExactlyInAnyOrder(entries);
    }

    @Test
    void findsAndScansMoreEntriesThanOneStatementTakes() {
        List<String> names = IntStream.range(0, 1100).mapToObj(i -> "in/" + i).toList();
        assertThat(destination.getLedger().scanEntries()).isEmpty();

        append(names.stream().map(name -> createEntry(name, 1)).toArray(LedgerEntry[]::new));

        Ledger ledger = openLedger();
        assertThat(ledger.findEntries(List.of())).isEmpty();
        assertThat(ledger.findEntries(names).keySet()).isEqualTo(Set.copyOf(names));
        assertThat(ledger.scanEntries().map(entry -> entry.file().name()).sorted())
                .isEqualTo(names.stream().sorted().toList());
    }

    @Test
    void summarizesEntriesBelowRoot() {
        append(
                createEntry("in_/b.csv", 1, MODIFIED),
                createEntry("in_/a.csv", 1, MODIFIED.plusSeconds(60)),
                createEntry("inx/c.csv", 1, MODIFIED.plusSeconds(120)));

        Ledger ledger = openLedger();
        assertThat(ledger.getCursorStatus("in_/")).isEqualTo(CursorStatus.ofFiles(2, "a.csv", "2024-03-01T12:01:00Z"));
        assertThat(ledger.getCursorStatus("out/")).isEqualTo(CursorStatus.ofFiles(0, null, null));
    }

    @Test
    void acceptsOnlyNextRevision() {
        append(createEntry("in/a", 1));

        assertConflict(() -> append(createEntry("in/new", 1), createEntry("in/a", 1)));
        assertConflict(() -> append(createEntry("in/a", 3)));
        assertConflict(() -> append(createEntry("in/new", 2)));
        LedgerEntry update = createEntry("in/a", 2, MODIFIED.plusSeconds(1));
        append(update);

        assertThat(destination.getLedger().scanEntries()).containsExactly(update);
        assertThat(openLedger().scanEntries()).containsExactly(update);
    }

    @Test
    void commitsOnlyOneOfTwoTransactionsForOneItem() {
        assumeTrue(supportsConcurrentTransactions());
        Destination concurrentWorker = openWorker();
        LedgerEntry committed = createEntry("in/a", 1);

        try (Transaction transaction =
                concurrentWorker.beginTransaction(concurrentWorker.loadTableState(), createAppendPlan(createRun(1)))) {
            append(committed);
            assertConflict(() -> {
                transaction.addLedgerEntries(List.of(createEntry("in/a", 1)));
                transaction.commit();
            });
        }

        assertThat(openLedger().scanEntries()).containsExactly(committed);
    }

    @Test
    void discardsEntriesOfUncommittedTransaction() {
        try (Transaction transaction =
                destination.beginTransaction(destination.loadTableState(), createAppendPlan(createRun(1)))) {
            transaction.addLedgerEntries(List.of(createEntry("in/a", 1)));
        }

        assertThat(destination.getLedger().scanEntries()).isEmpty();
        assertThat(openLedger().scanEntries()).isEmpty();
    }

    @Test
    void resetsLedgerOnReplace() {
        append(createEntry("in/a", 1), createEntry("in/b", 1));
        destination.getLedger().recordRejectedFile(createRejection("in/bad", "v1"));
        Destination staleWorker = openWorker();
        TableState staleState = staleWorker.loadTableState();
        TableState base = destination.getStateAfterReplace(destination.loadTableState());
        List<Column> added = base.exists() ? List.of() : List.of(EMPTY_COLUMN);
        LedgerEntry replacement = createEntry("in/a", 1);

        commit(
                destination,
                base,
                new WritePlan(added, List.of(), WriteMode.REPLACE_EXISTING, null, createRun(1)),
                replacement);

        assertConflict(() -> commit(staleWorker, staleState, createAppendPlan(createRun(1)), createEntry("in/c", 1)));
        assertThat(openWorker().loadTableState().epoch()).isEqualTo(staleState.epoch() + 1);
        for (Ledger ledger : List.of(destination.getLedger(), openLedger())) {
            assertThat(ledger.scanEntries()).containsExactly(replacement);
            assertThat(ledger.findRejectedFiles(List.of("in/bad"))).isEmpty();
        }
    }

    @Test
    void keepsLatestRejectionUntilFileIsLoaded() {
        RejectedFile latest = createRejection("in/a", "v2");
        RejectedFile other = createRejection("in/b", "v1");
        Stream.of(createRejection("in/a", "v1"), latest, other).forEach(destination.getLedger()::recordRejectedFile);
        List<String> names = List.of("in/a", "in/b", "in/c");

        Ledger ledger = openLedger();
        assertThat(ledger.findRejectedFiles(names)).isEqualTo(Map.of("in/a", latest, "in/b", other));
        assertThat(ledger.scanEntries()).isEmpty();

        append(createEntry("in/a", 1));

        assertThat(openLedger().findRejectedFiles(names)).isEqualTo(Map.of("in/b", other));
    }

    @Test
    void storesRunProvenanceAndHintsAndRejectsEarlierRun() {
        TableState base = destination.loadTableState();
        Provenance expected = base.committedRuns().resolveProvenance();
        Provenance next = expected.withMove(new Provenance.Move("old/", "new/"));
        StreamRun run = createRun(2).withUpdate(new Provenance.Update(expected, next));
        Destination staleWorker = openWorker();
        TableState staleState = staleWorker.loadTableState();

        try (Transaction transaction = destination.beginTransaction(base, createAppendPlan(run))) {
            transaction.addHints(new ObservedHints("sync/stream", Map.of("value", Set.of("hint"))));
            transaction.commit();
        }

        assertConflict(() -> commit(staleWorker, staleState, createAppendPlan(createRun(1)), createEntry("in/a", 1)));
        TableState stored = openWorker().loadTableState();
        assertThat(stored.epoch()).isEqualTo(base.epoch());
        assertThat(stored.committedRuns().findLatestRun(run)).contains(run.trigger());
        assertThat(stored.committedRuns().provenance()).isEqualTo(next);
        assertThat(stored.catalog().findColumn("value").orElseThrow().hints())
                .isEqualTo(Map.of("sync/stream", List.of("hint")));
    }

    @Test
    void rejectsNewTypeOfColumnThatIsNoLongerEmpty() {
        TableState staleState = destination.loadTableState();
        Destination concurrentWorker = openWorker();
        commit(
                concurrentWorker,
                concurrentWorker.loadTableState(),
                createSchemaPlan(List.of(), List.of(createInferredColumn(Scalar.STRING))));
        destination.loadTableState();

        assertConflict(() -> commit(
                destination, staleState, createSchemaPlan(List.of(), List.of(createInferredColumn(Scalar.INT64)))));

        assertThat(openWorker().loadTableState().getColumn("value").type()).isEqualTo(Scalar.STRING);
    }

    private Destination openWorker() {
        return closeAfterTest(openDestination());
    }

    private Ledger openLedger() {
        Destination worker = openWorker();
        worker.loadTableState();
        return worker.getLedger();
    }

    private void append(LedgerEntry... entries) {
        commit(destination, destination.loadTableState(), createAppendPlan(createRun(1)), entries);
    }

    private static void commit(Destination worker, TableState base, WritePlan writePlan, LedgerEntry... entries) {
        try (Transaction transaction = worker.beginTransaction(base, writePlan)) {
            transaction.addLedgerEntries(List.of(entries));
            assertThat(transaction.commit()).isEqualTo(Transaction.Outcome.COMMITTED);
        }
    }

    private static void assertConflict(Runnable action) {
        assertThatThrownBy(action::run).isInstanceOf(CommitConflictException.class);
    }

    private static StreamRun createRun(long ordinal) {
        return new StreamRun("sync", "stream", new RunIdentity("series", ordinal, "spec", null, null));
    }

    private static WritePlan createAppendPlan(StreamRun run) {
        return new WritePlan(List.of(), List.of(), WriteMode.KEEP_EXISTING, null, run);
    }

    private static WritePlan createSchemaPlan(List<Column> added, List<Column> widened) {
        return new WritePlan(added, widened, WriteMode.KEEP_EXISTING, null, createRun(1));
    }

    private static Column createInferredColumn(Scalar type) {
        return Column.of("value", type).withTypeSource(Column.TypeSource.INFERRED);
    }

    private static LedgerEntry createEntry(String name, long revision) {
        return createEntry(name, revision, MODIFIED);
    }

    private static LedgerEntry createEntry(String name, long revision, Instant modified) {
        return new LedgerEntry(
                new SourceItem(name, "v" + revision, 10 * revision, modified),
                new Checkpoint(10 * revision, "checksum-" + revision, null),
                3 * revision,
                revision,
                UUID.randomUUID(),
                "sync/stream/run-" + revision);
    }

    private static RejectedFile createRejection(String name, String version) {
        return new RejectedFile(name, version, "settings-" + version, "line 2: 'ü' is not a number\n" + version);
    }
}
