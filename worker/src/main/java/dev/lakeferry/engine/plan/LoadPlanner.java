package dev.lakeferry.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.api.sync.SyncSpec.OnBadRecord;
import dev.lakeferry.api.sync.SyncSpec.OnFileChange;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.error.SourceLocation;
import dev.lakeferry.engine.LoadContext;
import dev.lakeferry.spi.destination.CommitConflictException;
import dev.lakeferry.spi.destination.Destination;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.ledger.Checkpoint;
import dev.lakeferry.spi.ledger.LedgerEntry;
import dev.lakeferry.spi.source.FileChangedException;
import dev.lakeferry.spi.source.FileDataset;
import dev.lakeferry.spi.source.ScanOptions;
import dev.lakeferry.spi.source.Source;
import dev.lakeferry.spi.source.SourceItem;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares one listing with the ledger, page by page, and divides the items to read into commit groups. */
public final class LoadPlanner implements Iterator<CommitGroup>, AutoCloseable {

    private final LoadContext load;
    private final Source source;
    private final Destination destination;
    private final TableState target;
    private final RejectedFileTracker rejectedFiles;
    private final Iterator<List<SourceItem>> pages;
    private final Deque<CommitGroup.PendingItem> pendingItems = new ArrayDeque<>();
    private final List<CommitGroup.MetadataUpdate> metadataUpdates = new ArrayList<>();
    private @Nullable Failure changedFileFailure;
    private @Nullable CommitGroup nextGroup;
    private long matchedFileCount;
    private long skippedFileCount;

    public LoadPlanner(LoadContext load, TableState target) {
        this.load = load;
        this.source = load.source();
        this.destination = load.destination();
        this.target = target;
        this.rejectedFiles = new RejectedFileTracker(load, target);
        Iterator<List<SourceItem>> items = source.enumerateItems(
                this::findRangeEntry,
                new ScanOptions(
                        load.loadScope().scope() == LoadScope.Scope.NEW,
                        load.policy().onBadRecord() != OnBadRecord.FAIL,
                        load.getWarnings()::add));
        this.pages = load.policy().isMerge() && source.getCapabilities().hasModificationTimes()
                ? new SortedFileListing(items, load.workerContext().tempStorage())
                : items;
    }

    @Override
    public boolean hasNext() {
        if (nextGroup == null) {
            nextGroup = buildNextGroup();
        }
        return nextGroup != null;
    }

    public CommitGroup peek() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return requireNonNull(nextGroup);
    }

    @Override
    public CommitGroup next() {
        CommitGroup group = peek();
        nextGroup = null;
        return group;
    }

    private @Nullable CommitGroup buildNextGroup() {
        while (changedFileFailure == null
                && pendingItems.size() + metadataUpdates.size() < CommitGroup.MAX_ITEMS
                && pages.hasNext()) {
            List<SourceItem> page = pages.next().stream()
                    .filter(file -> !destination.isOwnOutput(file.name()))
                    .toList();
            matchedFileCount += page.size();
            List<SourceItem> files = new ArrayList<>();
            for (SourceItem item :
                    page.stream().filter(load.loadScope().shard()::containsFile).toList()) {
                if (item.range() != null) {
                    classifyRange(item, item.range().previousEntry());
                } else {
                    files.add(item);
                }
            }
            if (!files.isEmpty()) {
                classifyFiles(files);
            }
        }
        if (matchedFileCount < load.binding().minimumFileCount() && !pages.hasNext()) {
            throw new CommitConflictException("a file changed while the files were being listed");
        }
        List<CommitGroup.PendingItem> items = new ArrayList<>();
        for (long bytes = 0;
                !pendingItems.isEmpty()
                        && items.size() < CommitGroup.MAX_ITEMS
                        && bytes < load.workerContext().sizeLimits().maxGroupBytes();
                bytes += items.getLast().item().getUnreadBytes()) {
            items.add(pendingItems.remove());
        }
        CommitGroup group = new CommitGroup(items, List.copyOf(metadataUpdates));
        metadataUpdates.clear();
        return items.isEmpty() && group.metadataUpdates().isEmpty() ? null : group;
    }

    private void classifyFiles(List<SourceItem> page) {
        Map<String, LedgerEntry> ledger =
                load.loadScope().isReplace() ? Map.of() : load.binding().findEntries(page);
        Set<String> rejectedNames = rejectedFiles.skipRejectedFiles(page.stream()
                .filter(file -> !isLoaded(file, ledger.get(file.name())))
                .toList());
        for (SourceItem file : page) {

            if (rejectedNames.contains(file.name())) {
                continue;
            }
            LedgerEntry entry = ledger.get(file.name());
            requireSameProjection(file, entry);
            if (isLoaded(file, entry)) {
                skippedFileCount++;
            } else if (entry == null
                    || load.loadScope().scope() != LoadScope.Scope.NEW
                    || mayHaveOnlyRejectedRows(entry)) {
                pendingItems.add(CommitGroup.PendingItem.forAppend(file, entry));
            } else {
                classifyChangedFile(file, entry);
            }
            if (changedFileFailure != null) {
                return;
            }
        }
    }

    private boolean isLoaded(SourceItem file, @Nullable LedgerEntry entry) {
        return entry != null
                && (load.loadScope().scope() == LoadScope.Scope.NEW
                        ? entry.file().version().equals(file.version()) && !mayHaveOnlyRejectedRows(entry)
                        : entry.isFromRun(load.loadScope().getRunId()));
    }

    /** Format version 1 recorded a file as loaded even if all its records were rejected. Reading it again repeats no row. */
    private static boolean mayHaveOnlyRejectedRows(LedgerEntry entry) {
        return entry.getStreamKey() == null
                && entry.rowCount() == 0
                && entry.file().size() > 0;
    }

    private void requireSameProjection(SourceItem item, @Nullable LedgerEntry entry) {
        if (entry != null && (load.loadScope().scope() == LoadScope.Scope.NEW || isLoaded(item, entry))) {
            load.binding().requireSameProjection(item, entry);
        }
    }

    private Optional<LedgerEntry> findRangeEntry(String itemName) {
        if (load.loadScope().isReplace()) {
            return Optional.empty();
        }
        SourceItem item = new SourceItem(itemName, "", 0, Instant.EPOCH);
        LedgerEntry entry = load.binding().findEntries(List.of(item)).get(itemName);
        requireSameProjection(item, entry);
        return Optional.ofNullable(entry);
    }

    /** A source enumerates only ranges that the scope selects, but a retried run may have committed its range already. */
    private void classifyRange(SourceItem item, @Nullable LedgerEntry entry) {
        if (load.loadScope().scope() == LoadScope.Scope.NEW || !isLoaded(item, entry)) {
            pendingItems.add(CommitGroup.PendingItem.forAppend(load.binding().bindTable(item), entry));
        }
    }

    private void classifyChangedFile(SourceItem file, LedgerEntry entry) {
        OnFileChange policy = load.policy().isMerge()
                ? OnFileChange.APPEND_AGAIN
                : load.policy().onFileChange();
        FileDataset files = load.binding().stream().getFiles();
        Checkpoint checkpoint = entry.checkpoint();
        boolean resumable = checkpoint.bookmark() != null && entry.rowCount() > 0;
        try {
            if (resumable && file.size() >= checkpoint.size() && files.matchesStoredChecksum(file, checkpoint)) {
                // Resume even if the size is unchanged: sealing an append blob completes its last line.
                pendingItems.add(CommitGroup.PendingItem.forAppend(file.withCheckpoint(checkpoint), entry));
            } else if (entry.rowCount() > 0 && policy == OnFileChange.IGNORE) {
                skippedFileCount++;
            } else if (checkpoint.bookmark() == null
                    && file.size() == checkpoint.size()
                    && files.matchesStoredChecksum(file, checkpoint)) {
                skippedFileCount++;
                metadataUpdates.add(new CommitGroup.MetadataUpdate(
                        file.withLedgerName(entry.file().name()), entry));
            } else if (entry.rowCount() == 0 || policy == OnFileChange.APPEND_AGAIN) {
                // A file can be listed before its writer has written any rows. Reloading it then duplicates nothing.
                pendingItems.add(CommitGroup.PendingItem.forAppend(file, entry));
            } else if (policy == OnFileChange.REPLACE_ROWS && hasSourceFileColumn()) {
                pendingItems.add(CommitGroup.PendingItem.forReplacement(file, entry));
            } else {
                changedFileFailure = createChangedFileFailure(file, policy);
            }
        } catch (FileChangedException e) {
            load.getWarnings().add(requireNonNull(e.getMessage()));
        }
    }

    private boolean hasSourceFileColumn() {
        return load.createTargetSchema(target).findSourceFileColumn().isPresent();
    }

    private Failure createChangedFileFailure(SourceItem file, OnFileChange policy) {
        String changed = "has changed since its rows were loaded into " + destination.getName();
        Failure failure = policy == OnFileChange.REPLACE_ROWS
                ? new Failure.Misconfigured(
                        ErrorCode.SOURCE_FILE_COLUMN_MISSING,
                        changed
                                + ", but ReplaceRows finds those by the text column _source_file, which the table lacks. "
                                + "Add the column and do a full refresh, or set onFileChange to AppendAgain or Ignore")
                : new Failure.BadData(
                        ErrorCode.LOADED_FILE_CHANGED,
                        changed
                                + ". Restore the file, or set onFileChange to ReplaceRows (replace its rows in a table), "
                                + "AppendAgain (add all its rows again) or Ignore (keep the loaded rows)");
        return failure.withSubject(SourceLocation.of(file.name()));
    }

    /** Throws if planning stopped at a changed file, and warns of an empty listing. Call it after the last group. */
    public void requireComplete() {
        if (changedFileFailure != null) {
            throw changedFileFailure;
        }
        if (matchedFileCount == 0) {
            source.findEmptyListingWarning().ifPresent(load.getWarnings()::add);
        }
    }

    public RejectedFileTracker getRejectedFiles() {
        return rejectedFiles;
    }

    /** Returns the number of files skipped so far because the ledger already has them. */
    public long getSkippedFileCount() {
        return skippedFileCount;
    }

    /** Returns the remaining commit groups. Exhausting the stream closes this planner. */
    public Stream<CommitGroup> streamGroups() {
        return Stream.generate(this::nextOrClose).takeWhile(Optional::isPresent).map(Optional::orElseThrow);
    }

    private Optional<CommitGroup> nextOrClose() {
        if (hasNext()) {
            return Optional.of(next());
        }
        close();
        return Optional.empty();
    }

    public Iterator<List<SourceItem>> listPendingItems() {
        return streamGroups().map(CommitGroup::getItems).iterator();
    }

    @Override
    public void close() {
        if (pages instanceof SortedFileListing sorted) {
            sorted.close();
        }
    }
}
