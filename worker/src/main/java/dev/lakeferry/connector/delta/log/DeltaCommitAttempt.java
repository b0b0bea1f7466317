package dev.lakeferry.connector.delta.log;

import static java.util.stream.Collectors.toMap;

import dev.lakeferry.connector.lakehouse.AddedDataFile;
import io.delta.kernel.Operation;
import io.delta.kernel.TransactionCommitResult;
import io.delta.kernel.data.Row;
import io.delta.kernel.exceptions.MaxCommitRetryLimitReachedException;
import io.delta.kernel.hook.PostCommitHook;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.internal.TransactionImpl;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.CommitInfo;
import io.delta.kernel.internal.actions.SetTransaction;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.commit.DefaultFileSystemManagedTableOnlyCommitter;
import io.delta.kernel.internal.data.DelegateRow;
import io.delta.kernel.internal.data.GenericRow;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.utils.CloseableIterable;
import io.delta.kernel.utils.CloseableIterator;
import java.nio.file.FileAlreadyExistsException;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to create the version after {@code base}. Kernel's retries are disabled, because its conflict check
 * ignores rows that other writers have added.
 *
 * @param base empty for a new table
 */
public record DeltaCommitAttempt(
        Optional<DeltaSnapshot> base,
        DeltaTableMetadata tableMetadata,
        long marker,
        FileChanges files,
        InstantSource clock) {

    /** The committed snapshot, and the optional maintenance that is due after it. */
    public record CommitResult(DeltaSnapshot snapshot, Runnable postCommitTask) {}

    /**
     * Commits the version, or returns empty if a concurrent writer created it first. After an exception the outcome is
     * unknown.
     */
    public Optional<CommitResult> tryCommit() {
        KernelEngine engine = tableMetadata.getEngine();
        return engine.callKernel(() -> {
            try {
                TransactionCommitResult result = createTransaction().commit(engine, new Actions());
                return Optional.of(new CommitResult(
                        new DeltaSnapshot(engine, (SnapshotImpl)
                                result.getPostCommitSnapshot().orElseThrow()),
                        () -> checkpointIfDue(result)));
            } catch (MaxCommitRetryLimitReachedException e) {
                if (ExceptionUtils.indexOfType(e, FileAlreadyExistsException.class) < 0) {
                    throw e;
                }
                return Optional.empty();
            }
        });
    }

    private TransactionImpl createTransaction() {
        Optional<DeltaTableMetadata> baseMetadata = base.map(DeltaSnapshot::getTableMetadata);
        return new TransactionImpl(
                base.isEmpty(),
                new io.delta.kernel.internal.fs.Path(ObjectStoreFileIo.ROOT),
                base.map(DeltaSnapshot::getKernelSnapshot),
                "Lakeferry",
                base.isEmpty() ? Operation.CREATE_TABLE : Operation.WRITE,
                Optional.of(tableMetadata.getProtocol())
                        .filter(updated -> !baseMetadata
                                .map(DeltaTableMetadata::getProtocol)
                                .equals(Optional.of(updated))),
                Optional.of(tableMetadata.getMetadata())
                        .filter(updated -> !baseMetadata
                                .map(DeltaTableMetadata::getMetadata)
                                .equals(Optional.of(updated))),
                (engine, actions, commitMetadata) -> DefaultFileSystemManagedTableOnlyCommitter.INSTANCE.commit(
                        engine, actions.map(this::withBlindAppendFlag), commitMetadata),
                Optional.of(new SetTransaction(DeltaSnapshot.APPLICATION_ID, marker, Optional.of(clock.millis()))),
                Optional.empty(),
                Optional.of(0),
                0,
                clock::millis);
    }

    /** Sets {@code isBlindAppend} in the commit info, which Kernel never sets to true. */
    private Row withBlindAppendFlag(Row action) {
        return action.isNullAt(SingleAction.COMMIT_INFO_ORDINAL)
                ? action
                : SingleAction.createCommitInfoSingleAction(new DelegateRow(
                        action.getStruct(SingleAction.COMMIT_INFO_ORDINAL),
                        Map.of(CommitInfo.FULL_SCHEMA.indexOf("isBlindAppend"), files.isBlindAppend())));
    }

    private void checkpointIfDue(TransactionCommitResult result) {
        for (PostCommitHook hook : result.getPostCommitHooks()) {
            if (hook.getType() == PostCommitHook.PostCommitHookType.CHECKPOINT
                    && tableMetadata.getFeatureValidator().isCheckpointLossless()) {
                tableMetadata.getEngine().callKernel(() -> {
                    hook.threadSafeInvoke(tableMetadata.getEngine());
                    return hook;
                });
            }
        }
    }

    private final class Actions implements CloseableIterable<Row> {
        @Override
        public CloseableIterator<Row> iterator() {
            TableSchema schema = tableMetadata.getSchema();
            Stream<Row> removals = base.isEmpty() || files.removed().isEmpty()
                    ? Stream.empty()
                    : base.get()
                            .streamAddActions()
                            .filter(file -> files.removed().get().test(AddFileEntry.getIdOf(file)))
                            .map(file -> SingleAction.createRemoveFileSingleAction(
                                    file.toRemoveFileRow(true, Optional.empty())));
            return Utils.toCloseableIterator(removals.iterator())
                    .combine(Utils.toCloseableIterator(files.added()
                            .get()
                            .map(file -> createAddAction(schema, file, clock))
                            .iterator()));
        }

        @Override
        public void close() {}
    }

    private static Row createAddAction(TableSchema schema, AddedDataFile file, InstantSource clock) {
        Map<String, @Nullable String> partition = new HashMap<>();
        for (int i = 0; i < schema.partitionIndexes().size(); i++) {
            partition.put(
                    schema.physical().get(schema.partitionIndexes().get(i)).name(),
                    file.partitionValues().get(i));
        }
        Map<String, Object> fields = Map.of(
                // The path of a new file has no other character that a URI must escape.
                "path", file.path().replace("%", "%25"),
                "partitionValues", VectorUtils.stringStringMapValue(partition),
                "size", file.size(),
                "modificationTime", clock.millis(),
                "dataChange", true,
                "stats", file.statistics());
        return SingleAction.createAddFileSingleAction(new GenericRow(
                AddFile.FULL_SCHEMA,
                fields.entrySet().stream()
                        .collect(toMap(field -> AddFile.FULL_SCHEMA.indexOf(field.getKey()), Map.Entry::getValue))));
    }
}
