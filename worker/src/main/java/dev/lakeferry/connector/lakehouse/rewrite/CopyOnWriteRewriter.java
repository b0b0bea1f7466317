package dev.lakeferry.connector.lakehouse.rewrite;

import dev.lakeferry.common.error.Failure;
import dev.lakeferry.connector.lakehouse.DataFile;
import dev.lakeferry.connector.lakehouse.DataFileScanner;
import dev.lakeferry.connector.lakehouse.LakehouseTable;
import dev.lakeferry.connector.lakehouse.PartitionedWriter;
import dev.lakeferry.connector.lakehouse.StagedDataFiles;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.io.RowRange;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.io.temp.SpillableSortedMap;
import dev.lakeferry.spi.destination.Deletions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Rewrites some data files of one table version. Closing it does not delete the new files. */
public final class CopyOnWriteRewriter implements AutoCloseable {
    /** Which data files are rewritten. */
    public enum RewriteScope {
        AFFECTED_FILES,
        /** Used to change a column's type in a table whose files must all have that type. */
        ALL
    }

    private record AffectedFile(DataFile file, long firstPosition) {}

    private final LakehouseTable table;
    private final Optional<RowOperation> operation;
    private final RewriteScope scope;
    private final StagedDataFiles addedFiles;
    private final SpillableSortedMap probedFileIds;
    private final Set<String> removedFileIds = new HashSet<>();

    /** The files on whose rows the result depends, including those that are unchanged. */
    private final Set<String> affectedFileIds = new HashSet<>();

    private final WorkerContext workerContext;
    private Deletions deletions = Deletions.NONE;

    public CopyOnWriteRewriter(
            LakehouseTable table,
            Optional<RowOperation> operation,
            RewriteScope scope,
            StagedDataFiles addedFiles,
            WorkerContext workerContext) {
        this.workerContext = workerContext;
        this.probedFileIds = new SpillableSortedMap(workerContext.tempStorage());
        this.table = table;
        this.operation = operation;
        this.scope = scope;
        this.addedFiles = addedFiles;
    }

    public StagedDataFiles getAddedFiles() {
        return addedFiles;
    }

    /** Returns the ids of the files that the rewrite replaces. */
    public Set<String> getRemovedFileIds() {
        return removedFileIds;
    }

    public Deletions getDeletions() {
        return deletions;
    }

    public void run(Stream<DataFile> storedFiles) {
        try (RowOperation.Execution execution = createExecution();
                PartitionedWriter writer = new PartitionedWriter(table, addedFiles, workerContext)) {
            rewriteStoredFiles(execution, storedFiles, writer);
            execution.writeInsertedRows(writer);
            writer.finish();
        }
    }

    private void rewriteStoredFiles(
            RowOperation.Execution execution, Stream<DataFile> storedFiles, PartitionedWriter writer) {
        try {
            List<AffectedFile> affected = findAffectedFiles(execution, storedFiles);
            execution.finishProbing();
            affected.forEach(item -> affectedFileIds.add(item.file.getId()));
            List<AffectedFile> changed = scope == RewriteScope.ALL
                    ? affected
                    : execution
                            .createChangeDetector()
                            .map(detector -> selectChangedFiles(affected, detector))
                            .orElse(affected);
            rewriteFiles(changed, execution, writer);
            changed.forEach(item -> removedFileIds.add(item.file.getId()));
        } catch (Failure.BadData e) {
            // A corrupt data file of the table must not be attributed to a source file.
            throw table.createCorruptFileFailure(e);
        }
    }

    private RowOperation.Execution createExecution() {
        return operation.map(RowOperation::createExecution).orElse(RowOperation.Execution.NONE);
    }

    private List<AffectedFile> findAffectedFiles(RowOperation.Execution execution, Stream<DataFile> storedFiles) {
        int[] columns = operation.map(RowOperation::getProbeColumns).orElse(new int[0]);
        List<AffectedFile> affected = new ArrayList<>();
        Batch probeBatch = new Batch(table.getSchema().selectColumns(columns));
        long position = 0;
        try (DataFileScanner scanner =
                new DataFileScanner(columns, storedFiles.filter(this::mayAffect), workerContext.executor())) {
            while (scanner.nextFile()) {
                long first = position;
                boolean isAffected = scope == RewriteScope.ALL;
                for (; scanner.read(probeBatch); position += probeBatch.getRowCount()) {
                    isAffected |= execution.probeRowsInBulk(probeBatch, position);
                }
                probedFileIds.put(scanner.getCurrentFile().getId(), "");
                if (isAffected) {
                    scanner.getCurrentFile().requireRewritable();
                    affected.add(new AffectedFile(scanner.getCurrentFile().withoutStatistics(), first));
                }
            }
        }
        return affected;
    }

    private boolean mayAffect(DataFile file) {
        return scope == RewriteScope.ALL
                || operation.filter(item -> item.mayAffect(file)).isPresent();
    }

    /** Reads each file up to its first changed row. */
    private List<AffectedFile> selectChangedFiles(List<AffectedFile> affected, RowOperation.ChangeDetector detector) {
        List<AffectedFile> changed = new ArrayList<>();
        Batch rows = new Batch(table.getSchema());
        try (DataFileScanner scanner = scanAllColumns(affected)) {
            for (int i = 0; scanner.nextFile(); i++) {
                for (long position = affected.get(i).firstPosition;
                        scanner.read(rows);
                        position += rows.getRowCount()) {
                    if (detector.hasChanges(rows, position)) {
                        changed.add(affected.get(i));
                        break;
                    }
                }
            }
        }
        return changed;
    }

    private DataFileScanner scanAllColumns(List<AffectedFile> files) {
        return new DataFileScanner(
                table.getSchema().getColumnIndexes(), files.stream().map(AffectedFile::file), workerContext.executor());
    }

    private void rewriteFiles(List<AffectedFile> affected, RowOperation.Execution execution, PartitionedWriter writer) {
        Batch rows = new Batch(table.getSchema());
        try (DataFileScanner scanner = scanAllColumns(affected)) {
            for (int i = 0; scanner.nextFile(); i++) {
                writer.allowPartitionSwitch();
                long deletedBefore = execution.getDeletedRowCount();
                for (long position = affected.get(i).firstPosition; scanner.read(rows); ) {
                    long first = position;
                    position += rows.getRowCount();
                    execution.applyChanges(rows, first);
                    writer.write(RowRange.of(rows));
                }
                long deletedRowCount = execution.getDeletedRowCount() - deletedBefore;
                deletions = deletions.plus(new Deletions(deletedRowCount, deletedRowCount > 0 ? 1 : 0));
            }
        }
    }

    /**
     * Returns whether the rewrite is also valid for a later version with {@code laterFiles}. It must still have all affected files,
     * and no new file with an affected row.
     */
    public boolean isValidFor(Supplier<Stream<DataFile>> laterFiles) {
        if (laterFiles
                        .get()
                        .filter(file -> affectedFileIds.contains(file.getId()))
                        .count()
                < affectedFileIds.size()) {
            return false;
        }
        try (RowOperation.Execution execution = createExecution()) {
            return findAffectedFiles(
                            execution, laterFiles.get().filter(file -> probedFileIds.get(file.getId()) == null))
                    .isEmpty();
        }
    }

    @Override
    public void close() {
        addedFiles.close();
        probedFileIds.close();
    }
}
