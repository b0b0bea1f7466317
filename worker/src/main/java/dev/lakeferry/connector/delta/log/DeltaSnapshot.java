package dev.lakeferry.connector.delta.log;

import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.ScanImpl;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.util.FileNames;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A Delta table at one version. */
public final class DeltaSnapshot {
    /**
     * The application id under which the log stores the marker of Lakeferry's latest commit. Checkpoints preserve it.
     */
    static final String APPLICATION_ID = "lakeferry";

    private static final StructType COMMIT_ORIGIN_SCHEMA = new StructType()
            .add("commitInfo", new StructType().add("operation", StringType.STRING))
            .add("txn", new StructType().add("appId", StringType.STRING));

    private final KernelEngine engine;
    private final SnapshotImpl snapshot;
    private final DeltaTableMetadata tableMetadata;

    DeltaSnapshot(KernelEngine engine, SnapshotImpl snapshot) {
        this.engine = engine;
        this.snapshot = snapshot;
        this.tableMetadata = new DeltaTableMetadata(engine, snapshot.getProtocol(), snapshot.getMetadata());
    }

    SnapshotImpl getKernelSnapshot() {
        return snapshot;
    }

    public long getVersion() {
        return snapshot.getVersion();
    }

    public DeltaTableMetadata getTableMetadata() {
        return tableMetadata;
    }

    public Optional<Long> findMarker() {
        return engine.callKernel(() -> snapshot.getLatestTransactionVersion(engine, APPLICATION_ID));
    }

    /** Returns the data files, reading the log lazily. */
    public Stream<AddFileEntry> streamFiles() {
        return streamAddActions().map(action -> new AddFileEntry(engine, action));
    }

    /** Kernel's iterators hold only arrays here, so they need no closing. */
    Stream<AddFile> streamAddActions() {
        CloseableIterator<Row> rows = engine.callKernel(
                () -> Utils.intoRows(((ScanImpl) snapshot.getScanBuilder().build()).getScanFiles(engine, true)));
        return Stream.generate(() ->
                        engine.callKernel(() -> rows.hasNext() ? Optional.of(rows.next()) : Optional.<Row>empty()))
                .takeWhile(Optional::isPresent)
                .map(row -> new AddFile(row.orElseThrow().getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL)));
    }

    public boolean isEmpty() {
        return streamAddActions().findAny().isEmpty();
    }

    /** Returns whether a REPLACE TABLE has followed Lakeferry's latest commit. That keeps the marker, and may keep the table's id. */
    public boolean wasRecreated() {
        return engine.callKernel(() -> {
            for (long version = getVersion(); version >= 0; version--) {
                Set<String> origin = readCommitOrigin(FileNames.deltaFile(snapshot.getLogPath(), version));
                if (origin.isEmpty() || origin.contains(APPLICATION_ID)) {
                    return false;
                }
                if (origin.stream().anyMatch(operation -> operation.contains("REPLACE TABLE"))) {
                    return true;
                }
            }
            return false;
        });
    }

    /**
     * Returns the operation and application ids of a commit. The result is empty if the commit has expired or has
     * neither.
     */
    private Set<String> readCommitOrigin(String commitPath) throws IOException {
        FileStatus file;
        try {
            file = engine.getFileSystemClient().getFileStatus(commitPath);
        } catch (FileNotFoundException e) {
            return Set.of();
        }
        Set<String> origin = new HashSet<>();
        try (CloseableIterator<ColumnarBatch> batches = engine.getJsonHandler()
                .readJsonFiles(Utils.singletonCloseableIterator(file), COMMIT_ORIGIN_SCHEMA, Optional.empty())) {
            batches.forEachRemaining(batch -> batch.getRows()
                    .forEachRemaining(action -> IntStream.range(0, COMMIT_ORIGIN_SCHEMA.length())
                            .filter(kind -> !action.isNullAt(kind)
                                    && !action.getStruct(kind).isNullAt(0))
                            .forEach(kind -> origin.add(action.getStruct(kind).getString(0)))));
        }
        return Set.copyOf(origin);
    }
}
