package dev.lakeferry.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.cli.CliResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** One seeded sequence of user actions and runs, each run checked against a {@link TableModel}. */
final class UserHistory {
    private static final int RUN_COUNT = 5;
    private static final List<String> UNUSUAL_CODES = List.of("01067", "1.5", "abc", "", "+49.30", "12E3");

    private enum Action {
        ADD_ROWS,
        DECLARE_TYPE,
        CHANGE_TYPE_BY_HAND,
        RENAME_COLUMN,
        RENAME_TABLE,
        RENAME_STREAM,
        RENAME_SYNC,
        CHANGE_ADDRESS,
        ADD_SYNC,
        EDIT_GLOB,
        EDIT_MODE,
        RESEND_FILE,
        SEND_EMPTY_FILE,
        SEND_UNRELATED_FILE
    }

    private final Random random;
    private final Path directory;
    private final ModelDatabase database;
    private final String schema;
    private final ModelDestination destination;
    private final boolean readsFiles;
    private final List<ModelSync> syncs = new ArrayList<>();
    private final StringJoiner log = new StringJoiner("\n");
    private TableModel model = TableModel.EMPTY;
    private long lastRowId;
    private boolean isNumberByChoice;
    private boolean isTypeSetByHand;
    private int failedRunCount;

    UserHistory(
            long seed,
            ModelDestination.Kind kind,
            Path directory,
            ModelDatabase database,
            java.sql.Connection parquetReader) {
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.directory = directory;
        this.database = database;
        this.schema = "history_" + seed;
        this.destination = new ModelDestination(kind, directory.resolve("out"), database, parquetReader, schema);
        this.readsFiles = random.nextInt(4) > 0;
        log.add("Seed %d, destination %s".formatted(seed, kind));
    }

    /** Returns how many of the runs failed, as the model allowed. */
    int execute() throws Exception {
        database.execute("CREATE SCHEMA " + schema);
        addSync();
        checkRun(syncs.getFirst(), false);
        for (int run = 1; run < RUN_COUNT; run++) {
            for (int actionCount = 1 + random.nextInt(4); actionCount > 0; actionCount--) {
                applyAction(random.nextInt(4) == 0 ? Action.ADD_ROWS : pick(List.of(Action.values())), pick(syncs));
            }
            ModelSync sync = pick(syncs);
            if (sync.hasNewName
                    && sync.hasNewAddress
                    && !sync.source.provesIdentity(
                            List.copyOf(model.loadedItems().values()))) {
                // With a new name, a new address and no data in common, this is a new Sync for a new source by every
                // measure.
                break;
            }
            checkRun(sync, random.nextInt(6) == 0);
        }
        database.execute("DROP SCHEMA %s CASCADE".formatted(schema));
        return failedRunCount;
    }

    private void applyAction(Action action, ModelSync sync) throws Exception {
        log.add("%s on %s".formatted(action, sync.syncName));
        switch (action) {
            case ADD_ROWS -> addItem(sync, 3);
            case DECLARE_TYPE ->
                sync.declaredType = pick(Arrays.asList("string", "string", "int64", "decimal(12,2)", null));
            case CHANGE_TYPE_BY_HAND -> alterTypeExternally();
            case RENAME_COLUMN -> {
                if (destination.isSql()) {
                    destination.renameColumn();
                    syncs.forEach(each -> each.wasColumnRenamed = true);
                }
            }
            case RENAME_TABLE -> {
                if (destination.isTable()) {
                    destination.renameTable();
                }
            }
            case RENAME_STREAM -> {
                sync.streamName += "x";
                sync.wasStreamRenamed = true;
                sync.hasNewName = true;
            }
            case RENAME_SYNC -> {
                sync.syncName += "x";
                sync.wasRenamed = true;
                sync.hasNewName = true;
            }
            case CHANGE_ADDRESS -> {
                log.add("  " + sync.source.changeAddress());
                destination.changeAddress();
                sync.hasNewAddress = true;
            }
            case ADD_SYNC -> {
                if (syncs.size() == 1) {
                    addSync();
                }
            }
            case EDIT_MODE -> editMode(sync);
            case EDIT_GLOB, RESEND_FILE, SEND_EMPTY_FILE, SEND_UNRELATED_FILE -> {
                if (sync.source instanceof DirectorySource files) {
                    applyFileAction(action, files);
                }
            }
        }
    }

    private void applyFileAction(Action action, DirectorySource files) throws IOException {
        if (action == Action.EDIT_GLOB) {
            log.add("  " + files.editGlob());
            return;
        }
        SourceItem existing = files.pickFile();
        SourceItem file = action != Action.RESEND_FILE
                ? new SourceItem(
                        random.nextBoolean() ? existing.name() : files.createFileName(),
                        List.of(),
                        action == Action.SEND_UNRELATED_FILE)
                : random.nextBoolean()
                        ? existing
                        : new SourceItem(
                                existing.name(),
                                Stream.concat(existing.rows().stream().limit(1), createRows(3).stream())
                                        .toList(),
                                false);
        log.add("  " + file);
        files.writeFile(file);
    }

    private void addSync() throws Exception {
        String name = "source" + syncs.size();
        ModelSync sync = new ModelSync(
                syncs.size(),
                readsFiles
                        ? new DirectorySource(random, directory.resolve("in"), name)
                        : new PostgresTableSource(random, database, schema, name));
        syncs.add(sync);
        if (random.nextBoolean()) {
            editMode(sync);
        }
        addItem(sync, 8);
    }

    private void editMode(ModelSync sync) {
        sync.mode = pick(
                destination.isTable() ? List.of("Append", "Append", "Merge", "Replace") : List.of("Append", "Replace"));
        sync.onFileChange = destination.isTable() && readsFiles && random.nextInt(3) > 0 ? "ReplaceRows" : "Fail";
    }

    private void addItem(ModelSync sync, int unusualCodeOdds) throws Exception {
        List<SourceItem.Row> rows = createRows(unusualCodeOdds);
        sync.source.addItem(rows);
        log.add("  " + rows);
    }

    private List<SourceItem.Row> createRows(int unusualCodeOdds) {
        return Stream.generate(() -> new SourceItem.Row(
                        ++lastRowId,
                        random.nextInt(unusualCodeOdds) == 0
                                ? pick(UNUSUAL_CODES)
                                : Integer.toString(1 + random.nextInt(99_999))))
                .limit(1 + random.nextInt(2))
                .toList();
    }

    private void alterTypeExternally() throws Exception {
        if (!destination.isSql()) {
            return;
        }
        boolean hasOnlyIntegers =
                destination.readRows().stream().allMatch(row -> row.code().matches("|[1-9]\\d*"));
        destination.changeColumnType(hasOnlyIntegers ? "integer" : "text");
        isTypeSetByHand = true;
        isNumberByChoice |= hasOnlyIntegers;
    }

    private void checkRun(ModelSync sync, boolean isFullRefresh) throws Exception {
        boolean isDeclaredString = "string".equals(sync.declaredType);
        isNumberByChoice |= sync.declaredType != null && !isDeclaredString;
        RunPrediction prediction =
                RunPrediction.predictRun(model, sync, isFullRefresh, isNumberByChoice, isTypeSetByHand);
        Path manifests = Files.writeString(directory.resolve("manifests.yaml"), sync.getManifests(destination));
        CliResult run = isFullRefresh
                ? CliResult.run("run", "-f", manifests, "--full-refresh")
                : CliResult.run("run", "-f", manifests);
        log.add("RUN %s, %s, onFileChange %s, declared %s%s: exit status %d\n%s"
                .formatted(
                        sync.syncName,
                        sync.mode,
                        sync.onFileChange,
                        sync.declaredType,
                        isFullRefresh ? ", full refresh" : "",
                        run.status(),
                        run.err().indent(4).stripTrailing()));

        List<TableModel> allowed = run.status() == 0
                ? prediction.onSuccess().stream().toList()
                : run.status() == 1 ? List.of() : prediction.onFailure();
        assertThat(allowed)
                .withFailMessage("%s%nThe model does not allow this exit status", log)
                .isNotEmpty();
        List<SourceItem.Row> storedRows = destination.readRows();
        model = allowed.stream()
                .filter(table -> table.matches(storedRows))
                .findFirst()
                .orElseThrow(() -> new AssertionError("%s%nStored rows: %s%nExpected rows: %s"
                        .formatted(log, storedRows, allowed.getFirst().rows())));
        if (run.status() == 0) {
            sync.hasNewAddress &= sync.source.getSelectedItems().isEmpty();
            sync.hasNewName &= sync.source.getSelectedItems().isEmpty();
        } else {
            failedRunCount++;
            sync.keepsProgress |= run.err().contains("KeepProgress");
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
