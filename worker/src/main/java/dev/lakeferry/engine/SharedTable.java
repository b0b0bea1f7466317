package dev.lakeferry.engine;

import static dev.lakeferry.engine.AttemptResult.Completed.COMPLETED;

import dev.lakeferry.common.error.Failure;
import dev.lakeferry.engine.commit.InterleavedMerge;
import dev.lakeferry.engine.commit.ReplaceCommitter;
import dev.lakeferry.engine.identity.LoadBinder;
import dev.lakeferry.engine.identity.StreamContext;
import dev.lakeferry.engine.plan.LoadScope;
import dev.lakeferry.spi.source.SourceItem;
import java.util.List;
import java.util.Optional;

/** The steps that a Sync takes for all its Streams that load into one table, before it runs each of them. */
public final class SharedTable {
    private SharedTable() {}

    /** Throws if two Streams select different columns of one file. The ledger would record it for the first only. */
    public static void requireDistinctFiles(StreamLoader first, StreamLoader second) {
        StreamContext own = first.getContext();
        StreamContext other = second.getContext();
        String root = own.source().getRoot();
        String otherRoot = other.source().getRoot();
        if (!root.startsWith(otherRoot) && !otherRoot.startsWith(root)) {
            return;
        }
        Optional<SourceItem> shared = own.getFiles()
                .streamFiles()
                .filter(file -> other.getFiles().selectsFile(file.name(), file.modified()))
                .findFirst();
        if (shared.isPresent()) {
            throw own.createProjectionConflict(shared.get(), other.getKey(), "");
        }
    }

    /** If a full refresh is due, does it in one commit. Running each Stream afterwards loads only what has come since. */
    public static void refreshTogether(List<StreamLoader> streams) {
        StreamLoader primaryStream = streams.getFirst();
        primaryStream.runUntilCompleted((target, retryHints) -> {
            LoadScope loadScope = LoadScope.of(
                    primaryStream.getPolicy().writeOptions(),
                    primaryStream.getContext().run(),
                    target);
            if (!loadScope.isReplace()) {
                return COMPLETED;
            }
            return ReplaceCommitter.replaceSharedTable(
                    primaryStream.getContext().destination().getStateAfterReplace(target),
                    LoadBinder.bindLoads(streams, _ -> loadScope, target, retryHints));
        });
    }

    /**
     * Merges the pending files of {@code streams} oldest first. A failure stops all of them, or an older file could later
     * overwrite a newer one. If all have a {@code latestBy}, it is left to the failed Stream's own run.
     */
    public static void mergeInOrder(List<StreamLoader> streams) {
        try {
            streams.getFirst()
                    .runUntilCompleted((target, retryHints) -> new InterleavedMerge(LoadBinder.bindLoads(
                                    streams, stream -> stream.planLoadScope(target), target, retryHints))
                            .run(target));
        } catch (Failure e) {
            if (streams.stream()
                    .anyMatch(stream -> stream.getPolicy().writeOptions().latestBy() == null)) {
                throw e;
            }
        }
    }
}
