package dev.lakeferry.ledger;

import static dev.lakeferry.io.context.TestWorkerContext.WORKER_CONTEXT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.ledger.commitlog.CommitLogEntry;
import dev.lakeferry.ledger.commitlog.CommitLogLedger;
import dev.lakeferry.ledger.commitlog.LedgerIndex;
import dev.lakeferry.protocol.RunIdentity;
import dev.lakeferry.spi.destination.CommitConflictException;
import dev.lakeferry.spi.destination.Deletions;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.destination.WritePlan;
import dev.lakeferry.spi.destination.WritePlan.WriteMode;
import dev.lakeferry.spi.ledger.Checkpoint;
import dev.lakeferry.spi.ledger.ColumnCatalog;
import dev.lakeferry.spi.ledger.CommittedRuns;
import dev.lakeferry.spi.ledger.CommittedRuns.StreamRun;
import dev.lakeferry.spi.ledger.LedgerEntry;
import dev.lakeferry.spi.ledger.ObservedHints;
import dev.lakeferry.spi.ledger.Provenance;
import dev.lakeferry.spi.ledger.StoredColumn;
import dev.lakeferry.spi.source.SourceItem;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CommitValidatorTest {
    private static final Column ID = Column.of("id", Scalar.INT32).withTypeSource(Column.TypeSource.INFERRED);
    private static final StoredColumn STORED_ID = createStoredId(true, false, false, Map.of());
    private static final TableState BASE = createState(STORED_ID, CommittedRuns.NONE);
    private static final StreamRun RUN = createRun("series", 5);

    @AutoClose
    private final LedgerIndex index = new LedgerIndex(WORKER_CONTEXT.tempStorage());

    static Stream<TableState> createChangedStates() {
        return Stream.of(
                TableState.absent(BASE.epoch(), CommittedRuns.NONE),
                createState("recreated", BASE.epoch(), ID),
                createState(BASE.identity(), BASE.epoch() + 1, ID),
                createState(BASE.identity(), BASE.epoch(), ID.withType(Scalar.INT64)),
                createState(BASE.identity(), BASE.epoch(), ID.withName("renamed")),
                createState(BASE.identity(), BASE.epoch(), ID, ID.withName("added")));
    }

    @ParameterizedTest
    @MethodSource("createChangedStates")
    void rejectsChangedTable(TableState current) {
        for (WriteMode writeMode : WriteMode.values()) {
            assertConflict(
                    () -> createValidator(writeMode, RUN).createNextState(current, List.of(STORED_ID), Deletions.NONE));
        }
    }

    @ParameterizedTest
    @CsvSource({"false, false, false", "true, true, false", "true, false, true"})
    void rejectsChangedTypeOriginOnlyForRedefinedColumn(boolean inferred, boolean declared, boolean empty) {
        TableState current = createState(createStoredId(inferred, declared, empty, Map.of()), CommittedRuns.NONE);
        WritePlan widening =
                new WritePlan(List.of(), List.of(ID.withType(Scalar.INT64)), WriteMode.KEEP_EXISTING, null, RUN);

        assertConflict(() -> createValidator(widening).validateState(current));
        assertValid(() -> createValidator(WriteMode.KEEP_EXISTING, RUN).validateState(current));
    }

    @ParameterizedTest
    @CsvSource({"series, 4, true", "series, 5, true", "series, 6, false", "other, 6, true"})
    void rejectsOnlyRunThatItsSeriesHasSuperseded(String series, long ordinal, boolean isValid) {
        TableState current = createState(STORED_ID, CommittedRuns.NONE.withRun(createRun(series, ordinal)));

        assertOutcome(
                isValid, () -> createValidator(WriteMode.KEEP_EXISTING, RUN).validateState(current));
    }

    @Test
    void comparesAndSetsProvenance() {
        Provenance expected = CommittedRuns.NONE.resolveProvenance().withMove(new Provenance.Move("a/", "b/"));
        Provenance next = expected.withMove(new Provenance.Move("b/", "c/"));
        TableState unexpected = createStateWithProvenance(expected.withMove(new Provenance.Move("b/", "d/")));
        CommitValidator validator =
                createValidator(WriteMode.KEEP_EXISTING, RUN.withUpdate(new Provenance.Update(expected, next)));

        assertThat(getNextProvenance(validator, createStateWithProvenance(expected)))
                .isEqualTo(next);
        assertThat(getNextProvenance(validator, createStateWithProvenance(next)))
                .isEqualTo(next);
        assertConflict(() -> validator.validateState(unexpected));
        assertThat(getNextProvenance(createValidator(WriteMode.KEEP_EXISTING, RUN), unexpected))
                .isEqualTo(unexpected.committedRuns().provenance());
    }

    @ParameterizedTest
    @CsvSource({
        "KEEP_EXISTING, stored, 2, false",
        "KEEP_EXISTING, stored, 3, true",
        "KEEP_EXISTING, stored, 4, false",
        "KEEP_EXISTING, missing, 1, true",
        "KEEP_EXISTING, missing, 2, false",
        "REPLACE_EXISTING, stored, 1, true",
        "REPLACE_EXISTING, stored, 3, false"
    })
    void requiresNextRevision(WriteMode writeMode, String name, long revision, boolean isValid) {
        index.applyEntry(CommitLogEntry.of(createEntry("stored", 2)));
        List<LedgerEntry> entries = List.of(createEntry("new", 1), createEntry(name, revision));

        assertOutcome(isValid, () -> createValidator(writeMode, RUN).validateRevisions(entries));
    }

    @ParameterizedTest
    @CsvSource({"KEEP_EXISTING, 7", "REPLACE_EXISTING, 8"})
    void incrementsEpochOnlyOnReplace(WriteMode writeMode, long expectedEpoch) {
        StoredState next = createValidator(writeMode, RUN).createNextState(BASE, List.of(STORED_ID), Deletions.NONE);

        assertThat(next.epoch()).isEqualTo(expectedEpoch);
    }

    @Test
    void addsOwnChangesToThoseOfConcurrentCommits() {
        StreamRun otherRun = new StreamRun("sync", "other", RUN.trigger());
        TableState current = createState(
                createStoredId(true, false, false, Map.of("sync/stream", List.of("concurrent"))),
                CommittedRuns.NONE.withRun(otherRun));
        Column widened = ID.withType(Scalar.INT64);
        Column added = Column.of("name", Scalar.STRING);
        CommitValidator validator =
                createValidator(new WritePlan(List.of(added), List.of(widened), WriteMode.KEEP_EXISTING, null, RUN));
        validator.addHints(new ObservedHints("sync/stream", Map.of("id", Set.of("own"))));

        StoredState next = validator.createNextState(
                current,
                List.of(StoredColumn.of(widened, null, null), StoredColumn.of(added, null, null)),
                Deletions.NONE);

        assertThat(next.committedRuns().runs()).containsOnlyKeys("sync/stream", "sync/other");
        Map<String, List<String>> hints = Map.of("sync/stream", List.of("concurrent", "own"));
        assertThat(next.catalog().getColumns())
                .containsExactly(
                        new StoredColumn("id", Scalar.INT64.toString(), null, null, true, false, false, hints),
                        new StoredColumn("name", Scalar.STRING.toString(), null, null, false, true, false, Map.of()));
    }

    private CommitValidator createValidator(WriteMode writeMode, StreamRun run) {
        return createValidator(new WritePlan(List.of(), List.of(), writeMode, null, run));
    }

    private CommitValidator createValidator(WritePlan writePlan) {
        CommitLogLedger ledger =
                new CommitLogLedger(() -> index, rejection -> index.applyEntry(CommitLogEntry.of(rejection)));
        return new CommitValidator("t", ledger, BASE, writePlan);
    }

    private static Provenance getNextProvenance(CommitValidator validator, TableState current) {
        return validator
                .createNextState(current, List.of(STORED_ID), Deletions.NONE)
                .committedRuns()
                .provenance();
    }

    private static void assertOutcome(boolean isValid, Runnable validation) {
        if (isValid) {
            assertValid(validation);
        } else {
            assertConflict(validation);
        }
    }

    private static void assertValid(Runnable validation) {
        assertThatNoException().isThrownBy(validation::run);
    }

    private static void assertConflict(Runnable validation) {
        assertThatThrownBy(validation::run).isInstanceOf(CommitConflictException.class);
    }

    private static StoredColumn createStoredId(
            boolean inferred, boolean declared, boolean empty, Map<String, List<String>> hints) {
        return new StoredColumn("id", ID.type().toString(), null, null, inferred, declared, empty, hints);
    }

    private static TableState createState(StoredColumn storedId, CommittedRuns runs) {
        ColumnCatalog catalog = new ColumnCatalog(List.of(storedId));
        List<Column> columns = catalog.applyOrigins(List.of(Column.of("id", ID.type())));
        return new TableState("table", 7, columns, Map.of(), List.of(), catalog, runs);
    }

    private static TableState createState(String identity, long epoch, Column... columns) {
        return new TableState(
                identity, epoch, List.of(columns), Map.of(), List.of(), BASE.catalog(), CommittedRuns.NONE);
    }

    private static TableState createStateWithProvenance(Provenance provenance) {
        return createState(STORED_ID, new CommittedRuns(Map.of(), List.of(), provenance, Map.of()));
    }

    private static StreamRun createRun(String series, long ordinal) {
        return new StreamRun("sync", "stream", new RunIdentity(series, ordinal, "spec", null, null));
    }

    private static LedgerEntry createEntry(String name, long revision) {
        return new LedgerEntry(
                new SourceItem(name, "v", 1, Instant.EPOCH),
                new Checkpoint(1, "", null),
                1,
                revision,
                UUID.randomUUID(),
                "run");
    }
}
