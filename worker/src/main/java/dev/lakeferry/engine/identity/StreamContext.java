package dev.lakeferry.engine.identity;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.api.sync.SyncSpec.OnSourceChange;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.engine.plan.LoadScope;
import dev.lakeferry.spi.destination.Destination;
import dev.lakeferry.spi.ledger.CommittedRuns;
import dev.lakeferry.spi.ledger.LedgerEntry;
import dev.lakeferry.spi.ledger.LedgerReader;
import dev.lakeferry.spi.ledger.Provenance;
import dev.lakeferry.spi.ledger.Provenance.StreamRecord;
import dev.lakeferry.spi.source.FileDataset;
import dev.lakeferry.spi.source.Source;
import dev.lakeferry.spi.source.SourceItem;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One Stream of a Sync, and how it relates to the stream keys that its destination has recorded. */
public record StreamContext(Source source, Destination destination, SourcePolicy policy, CommittedRuns.StreamRun run) {
    /** Returns {@code SYNC/STREAM}, after {@code NAMESPACE:} unless the namespace is the default one. */
    public String getKey() {
        return qualifyName(run.getStreamKey());
    }

    /** Returns the files of the Stream, whose source must consist of files. */
    public FileDataset getFiles() {
        return (FileDataset) source.getDataset();
    }

    private String qualifyName(String name) {
        return policy.namespace().isEmpty() ? name : policy.namespace() + ":" + name;
    }

    /** Format version 1 recorded no namespaces, so its keys are taken to be of this Sync's namespace. */
    List<String> getVersion1Keys(Provenance provenance) {
        return provenance.version1Streams().stream().map(this::qualifyName).toList();
    }

    boolean isOfSameSync(String key) {
        return key.startsWith(qualifyName(run.sync()) + "/");
    }

    boolean isOfSameNamespace(String key) {
        return key.substring(0, key.indexOf(':') + 1).equals(qualifyName(""));
    }

    boolean isOfSameStream(String key) {
        return key.endsWith("/" + run.stream());
    }

    /** Returns whether {@code key} is another Stream that this Sync now loads into the same table. */
    boolean isSibling(String key) {
        return isOfSameSync(key) && policy.siblings().contains(key.substring(key.indexOf('/') + 1));
    }

    /** Returns whether {@code key} is a Stream that this Sync no longer loads into the table. */
    boolean isRemovedSibling(String key) {
        return isOfSameSync(key) && !key.equals(getKey()) && !isSibling(key);
    }

    /** Returns whether a rename of either the Stream or the Sync can have changed {@code key} into this Stream's. */
    boolean mayBeRenamedFrom(String key, Provenance provenance) {
        return (isRemovedSibling(key) || isOfSameStream(key))
                && provenance.streams().values().stream()
                        .noneMatch(other -> other.predecessors().contains(key));
    }

    /** Returns whether the ledger has an entry below {@code root}, or below another location of it. */
    boolean hasFileProgress(Provenance provenance, String root) {
        return provenance.findLedgerPrefixes(root).stream()
                .anyMatch(
                        name -> requireNonNull(getLedger().getCursorStatus(name).files()) > 0);
    }

    LedgerReader getLedger() {
        return destination.getLedger();
    }

    Optional<LedgerEntry> findEntry(String ledgerName) {
        return getLedger().findEntries(List.of(ledgerName)).values().stream().findAny();
    }

    /**
     * Records this Stream. If its key is new, it is taken as the renamed form of each Stream that reads the same files or
     * table, until that one runs again.
     */
    SourceBinding bindSource(Provenance provenance, String sourceName, String location) {
        StreamRecord recorded = provenance.streams().get(getKey());
        List<String> predecessors =
                recorded != null ? recorded.predecessors() : findPredecessors(provenance, sourceName);
        return new SourceBinding(
                this,
                provenance.withStream(
                        getKey(),
                        new StreamRecord(sourceName, location, policy.selection(), policy.projection(), predecessors)));
    }

    /** Returns null if the Stream has not run with this source. */
    public @Nullable SourceBinding findRecordedBinding(Provenance provenance) {
        StreamRecord recorded = provenance.streams().get(getKey());
        return recorded != null && recorded.location().startsWith(source.getRoot())
                ? new SourceBinding(this, provenance)
                : null;
    }

    private List<String> findPredecessors(Provenance provenance, String sourceName) {
        Set<String> sourceNames = provenance.findEquivalentNames(sourceName);
        return provenance.streams().entrySet().stream()
                .filter(other -> !isSibling(other.getKey())
                        && sourceNames.contains(other.getValue().source())
                        && other.getValue().selection().equals(policy.selection())
                        && (other.getValue().projection().equals(policy.projection())
                                || (isOfSameNamespace(other.getKey()) && mayBeRenamedFrom(other.getKey(), provenance))
                                || policy.onSourceChange() == OnSourceChange.KEEP_PROGRESS))
                .flatMap(other -> Stream.concat(Stream.of(other.getKey()), other.getValue().predecessors().stream()))
                .distinct()
                .sorted()
                .toList();
    }

    /**
     * Applies {@code onSourceChange} to a source whose identity cannot be proved, and returns whether to keep the progress.
     *
     * @param problem a clause that says what differs
     */
    boolean decideToKeepProgress(LoadScope loadScope, String problem) {
        if (policy.onSourceChange() == OnSourceChange.FAIL && loadScope.scope() == LoadScope.Scope.NEW) {
            throw new Failure.Misconfigured(
                    ErrorCode.SOURCE_CHANGED,
                    ("%s. Lakeferry cannot prove whether they are the same data. Set onSourceChange (for ingest, --on-source-change) to "
                                    + "KeepProgress to continue where the earlier source stopped, or to LoadAsNew to load all of the new source. "
                                    + "A full refresh replaces the rows of %s instead")
                            .formatted(problem, destination.getName()));
        }
        return policy.onSourceChange() == OnSourceChange.KEEP_PROGRESS;
    }

    /** The text {@code alternative} is appended to the message. */
    public Failure createProjectionConflict(SourceItem file, String otherKey, String alternative) {
        return new Failure.Misconfigured(
                ErrorCode.CONFLICTING_STREAMS,
                ("%s and %s select different columns of %s, but %s loads each file or source row only once. Declare all the columns in "
                                + "spec.columns of one Stream, give one Stream another table with 'as', or exclude the file from one with files.exclude%s")
                        .formatted(otherKey, getKey(), file.name(), destination.getName(), alternative));
    }
}
