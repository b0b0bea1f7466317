package dev.lakeferry.connector.file.destination;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.toSet;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.path.FileNameTemplate;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.connector.file.source.DeltaTableDetector;
import dev.lakeferry.data.convert.TypeConversion;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.io.storage.StagedFile;
import dev.lakeferry.ledger.CommitValidator;
import dev.lakeferry.ledger.commitlog.CommitHeader;
import dev.lakeferry.ledger.commitlog.CommitLog;
import dev.lakeferry.ledger.commitlog.CommitLogEntry;
import dev.lakeferry.ledger.commitlog.CommitLogLedger;
import dev.lakeferry.ledger.commitlog.CommitRecordWriter;
import dev.lakeferry.spi.destination.ColumnConversionException;
import dev.lakeferry.spi.destination.Destination;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.destination.Transaction;
import dev.lakeferry.spi.destination.WritePlan;
import dev.lakeferry.spi.ledger.ColumnCatalog;
import dev.lakeferry.spi.ledger.Ledger;
import dev.lakeferry.spi.ledger.RejectedFile;
import dev.lakeferry.spi.ledger.StoredColumn;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** The output files of one stream in a directory, with their {@link CommitLog}. */
public final class FilesDestination implements Destination {
    private static final Pattern FORMAT_EXTENSION = Pattern.compile("\\.(parquet|avro|csv|jsonl)(\\.gz|\\.zst)?$");

    private final OutputDirectory outputDirectory;
    private final FileNameTemplate.TableInfo table;
    private final List<Pattern> outputPatterns;
    private final CommitLog commitLog;
    private final WorkerContext workerContext;
    private boolean isLocationChecked;

    /**
     * Creates the destination for {@code table}. {@code syncTables} has this table and those of the Sync's other
     * streams.
     */
    public FilesDestination(
            OutputDirectory outputDirectory,
            FileNameTemplate.TableInfo table,
            List<FileNameTemplate.TableInfo> syncTables,
            WorkerContext workerContext) {
        this.workerContext = workerContext;
        this.outputDirectory = outputDirectory;
        this.table = table;
        this.outputPatterns = syncTables.stream()
                .map(outputDirectory.layout()::createPathPattern)
                .toList();
        this.commitLog = new CommitLog(
                outputDirectory.store(), outputDirectory.getCommitLogDirectory(table), workerContext.tempStorage());
    }

    @Override
    public String getName() {
        return outputDirectory.store().getRoot()
                + outputDirectory.prefix()
                + (table.namespace() == null ? "" : table.namespace() + "/")
                + table.name();
    }

    @Override
    public Ledger getLedger() {
        return new CommitLogLedger(commitLog::getIndex, this::commitRejection);
    }

    @Override
    public TableState loadTableState() {
        commitLog.replayNewRecords();
        if (commitLog.getHeader().runs() == 0) {
            RenamedOutput.requireNoMovedFiles(outputDirectory, table, workerContext.tempStorage());
        }
        if (!commitLog.getHeader().served().hasRunOf(table.sync())) {
            requireSameLayout();
        }
        return createTableState();
    }

    /** A Sync can change its layout, or its name. Another Sync with other file names means another table. */
    private void requireSameLayout() {
        Pattern ownPattern = outputDirectory.layout().createPathPattern(table);
        if (commitLog
                .getIndex()
                .streamDataFiles()
                .noneMatch(file -> ownPattern
                        .matcher(file.path().substring(outputDirectory.prefix().length()))
                        .matches())) {
            commitLog.getIndex().streamDataFiles().findFirst().ifPresent(file -> {
                throw new Failure.Misconfigured(
                        ErrorCode.OUTPUT_FORMAT_CHANGED,
                        "another Sync writes the table %s in another layout or format, as %s. Give this stream its own namespace or 'as', or this Sync its own path. If it was only renamed, write its old name for {schema_name} in the layout"
                                .formatted(getName(), file.path()));
            });
        }
    }

    @Override
    public void requireAppendable() {
        Map<String, String> requested = outputDirectory.format().getSettings();
        Map<String, String> stored = requireNonNullElseGet(commitLog.getHeader().outputSettings(), this::inferSettings);
        requested.forEach((field, value) -> {
            String storedValue = stored.getOrDefault(field, value);
            if (!storedValue.equals(value)
                    && commitLog.getIndex().streamDataFiles().findAny().isPresent()) {
                throw new Failure.Misconfigured(
                        ErrorCode.OUTPUT_FORMAT_CHANGED,
                        ("the files of %s were written with %s '%s', but spec.destination.files.%2$s is now '%s'. Restore it, "
                                        + "write to another path, or do a full refresh, which replaces the existing files")
                                .formatted(getName(), field, storedValue, value));
            }
        });
    }

    /** Format version 1 records no settings, but the names and the content of the data files show them. */
    private Map<String, String> inferSettings() {
        Set<String> formats = commitLog
                .getIndex()
                .streamDataFiles()
                .flatMap(file -> FORMAT_EXTENSION.matcher(file.path()).results())
                .map(match -> match.group(1))
                .collect(toSet());
        String format = requireNonNull(outputDirectory.format().getSettings().get("format"));
        if (!formats.isEmpty() && !formats.contains(format)) {
            return Map.of("format", formats.iterator().next());
        }
        StoredSettings settings = new StoredSettings(
                outputDirectory.store(),
                commitLog.getHeader().columns().stream().map(StoredColumn::name).toList(),
                outputDirectory
                        .format()
                        .getSettings()
                        .getOrDefault("csv.delimiter", ",")
                        .charAt(0));
        // The default layout names files by their time, and a lifecycle rule deletes the oldest ones first.
        return commitLog
                .getIndex()
                .streamDataFiles()
                .map(StagedFile::path)
                .filter(path -> FORMAT_EXTENSION
                        .matcher(path)
                        .results()
                        .anyMatch(match -> match.group(1).equals(format)))
                .max(Comparator.naturalOrder())
                .flatMap(outputDirectory.store()::find)
                .filter(file -> file.size() > 0)
                .map(file -> settings.inferSettings(file, format))
                .orElse(Map.of());
    }

    private void requireOutsideDeltaTable() {
        if (isLocationChecked) {
            return;
        }
        String path = outputDirectory.prefix()
                + outputDirectory
                        .layout()
                        .formatPath(
                                table,
                                new FileNameTemplate.CommitInfo(
                                        workerContext.clock().instant(), UUID.randomUUID()),
                                0);
        new DeltaTableDetector(outputDirectory.store(), workerContext.executor())
                .findEnclosingTable(path)
                .map(directory -> outputDirectory.store().getRoot() + directory)
                .or(() -> outputDirectory.store().findParentContaining("_delta_log"))
                .ifPresent(deltaTable -> {
                    throw new Failure.Misconfigured(
                            ErrorCode.OUTPUT_INSIDE_DELTA_TABLE,
                            ("%s is inside the Delta table %s, whose readers ignore such files and whose VACUUM deletes them. "
                                            + "Change spec.destination.files.path, or write the table with spec.destination.delta")
                                    .formatted(getName(), deltaTable));
                });
        isLocationChecked = true;
    }

    private TableState createTableState() {
        CommitHeader header = commitLog.getHeader();
        ColumnCatalog catalog = new ColumnCatalog(header.columns());
        List<Column> columns = catalog.applyOrigins(header.columns().stream()
                .map(column ->
                        toStorageColumn(Column.of(column.name(), DataType.parseStored(requireNonNull(column.type())))))
                .toList());
        return new TableState(
                columns.isEmpty() ? null : "files",
                header.generation(),
                columns,
                Map.of(),
                List.of(),
                catalog,
                header.served());
    }

    @Override
    public TableState getStateAfterReplace(TableState target) {
        return TableState.absent(target.epoch(), target.committedRuns());
    }

    private void commitRejection(RejectedFile rejection) {
        try (CommitRecordWriter recordWriter =
                commitLog.createRecordWriter(commitLog.getHeader().createMetadataOnlyNext())) {
            recordWriter.addEntry(CommitLogEntry.of(rejection));
            commitLog.commit(recordWriter);
        }
    }

    /**
     * Returns whether {@code file} matches a file name pattern of this Sync, or was written under an earlier layout.
     */
    @Override
    public boolean isOwnOutput(String file) {
        String root = outputDirectory.store().getRoot();
        if (!file.startsWith(root + outputDirectory.prefix())) {
            return false;
        }
        String path = file.substring(root.length());
        return commitLog.getIndex().hasDataFile(path)
                || outputPatterns.stream()
                        .anyMatch(pattern -> pattern.matcher(
                                        path.substring(outputDirectory.prefix().length()))
                                .matches());
    }

    @Override
    public String toStorageName(String column) {
        return column;
    }

    @Override
    public Column toStorageColumn(Column column) {
        return outputDirectory.format().toStorageColumn(column);
    }

    @Override
    public Transaction beginTransaction(TableState base, WritePlan writePlan) {
        TableState current = writePlan.isReplace() ? getStateAfterReplace(createTableState()) : createTableState();
        CommitValidator validator = new CommitValidator(getName(), getLedger(), base, writePlan);
        validator.validateState(current);
        requireOutsideDeltaTable();
        writePlan.getRetypedColumns(base).forEach(column -> requireCompatibleType(base, column));
        return new FilesTransaction(outputDirectory, table, current, writePlan, validator, commitLog);
    }

    /** Earlier files are never read or rewritten, so a type changes only if their values are known to fit the new one. */
    private static void requireCompatibleType(TableState base, Column column) {
        DataType storedType = base.getColumn(column.name()).type();
        boolean isCompatible = TypeConversion.between(storedType, column.type()) == TypeConversion.LOSSLESS
                || (TypeConversion.isNumber(storedType)
                        && column.type() instanceof DataType.Decimal
                        && column.typeSource() != Column.TypeSource.DECLARED)
                || base.catalog()
                        .findColumn(column.name())
                        .filter(StoredColumn::empty)
                        .isPresent();
        if (!isCompatible) {
            throw ColumnConversionException.ofLoss(column);
        }
    }

    @Override
    public void reportUndeletedFiles(Consumer<String> warn) {
        commitLog.getFileDeletions().reportUndeletedFiles(warn);
    }

    @Override
    public void close() {
        commitLog.close();
    }
}
