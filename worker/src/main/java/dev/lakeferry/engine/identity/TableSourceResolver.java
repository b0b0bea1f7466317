package dev.lakeferry.engine.identity;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.api.sync.SyncSpec.OnSourceChange;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.engine.plan.LoadScope;
import dev.lakeferry.engine.report.WarningCollector;
import dev.lakeferry.spi.ledger.Provenance;
import dev.lakeferry.spi.ledger.Provenance.StreamRecord;
import dev.lakeferry.spi.ledger.TableIdentity;
import dev.lakeferry.spi.source.TableDataset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the ledger entry that holds the cursor of a source table or query, whatever the name under which it was loaded. */
final class TableSourceResolver {
    private final StreamContext stream;
    private final TableDataset dataset;
    private final LoadScope loadScope;
    private final Provenance provenance;
    private final WarningCollector warnings;
    private final TableIdentity identity;
    private final @Nullable StreamRecord ownRecord;

    TableSourceResolver(
            StreamContext stream,
            TableDataset dataset,
            LoadScope loadScope,
            Provenance provenance,
            WarningCollector warnings) {
        this.stream = stream;
        this.dataset = dataset;
        this.loadScope = loadScope;
        this.provenance = provenance;
        this.warnings = warnings;
        this.identity = dataset.identifyTable().identity();
        this.ownRecord = provenance.streams().get(stream.getKey());
    }

    SourceBinding resolveSource() {
        String ledgerName = findProvedEntry().or(this::applyPolicy).orElseGet(this::allocateLedgerName);
        TableIdentity recorded = provenance.tables().get(ledgerName);
        // Two Syncs that read one table at different addresses must not overwrite the location in turn.
        boolean keepsRecord = recorded != null
                && hasUnchangedLocation(ledgerName)
                && !recorded.location().equals(identity.location())
                && Objects.equals(recorded.tableId(), identity.tableId())
                && Objects.equals(recorded.databaseId(), identity.databaseId());
        return stream.bindSource(
                keepsRecord ? provenance : provenance.withTable(ledgerName, identity), ledgerName, identity.location());
    }

    private boolean hasUnchangedLocation(String ledgerName) {
        return ownRecord != null
                && ownRecord.source().equals(ledgerName)
                && ownRecord.location().equals(identity.location());
    }

    private Optional<String> findProvedEntry() {
        return findTable(table -> isOwn(table.getKey()) && table.getValue().hasSameObject(identity))
                .or(() -> findTable(
                        table -> hasSameName(table) && table.getValue().hasSameObject(identity)))
                .or(this::findVersion1Entry)
                // A clone has the identifiers of its origin, so another Stream's entry also needs the same server.
                .or(() -> findTable(table -> table.getValue().hasSameObject(identity)
                        && (table.getValue().hasSameInstance(identity)
                                || table.getValue()
                                        .location()
                                        .startsWith(stream.source().getRoot()))))
                .or(this::findRecreatedTable);
    }

    /** Tools such as dbt rebuild a table in every run, so a name in one database stays the same source. */
    private Optional<String> findRecreatedTable() {
        Optional<String> found =
                findTable(table -> hasSameName(table) && !table.getValue().hasDifferentDatabase(identity));
        if (found.isPresent() && dataset.hasCursor() && loadScope.scope() == LoadScope.Scope.NEW) {
            String earlierId =
                    requireNonNull(provenance.tables().get(found.get())).tableId();
            if (earlierId != null && !earlierId.equals(identity.tableId())) {
                warnings.add(
                        "%s was created again since the last run, and is read from the stored cursor. If it now holds other rows, do a full refresh"
                                .formatted(identity.location()));
            }
        }
        return found;
    }

    private Optional<String> findVersion1Entry() {
        if (provenance.version1Streams().isEmpty() || provenance.tables().containsKey(identity.location())) {
            return Optional.empty();
        }
        return stream.findEntry(identity.location())
                .filter(entry -> dataset.matchesQuery(entry.checkpoint()))
                .map(entry -> entry.file().name());
    }

    /** Returns the first matching ledger name, and this Stream's own before any other. */
    private Optional<String> findTable(Predicate<Map.Entry<String, TableIdentity>> condition) {
        List<String> matches = provenance.tables().entrySet().stream()
                .filter(condition)
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
        return matches.stream()
                .filter(this::isOwn)
                .findFirst()
                .or(() -> matches.stream().findFirst());
    }

    private boolean isOwn(String ledgerName) {
        return ownRecord != null && ownRecord.source().equals(ledgerName);
    }

    private boolean hasSameName(Map.Entry<String, TableIdentity> table) {
        return (table.getValue().location().equals(identity.location()) || hasUnchangedLocation(table.getKey()))
                && Objects.equals(table.getValue().queryDigest(), identity.queryDigest());
    }

    private boolean isOfPossiblePredecessor(String ledgerName) {
        return ownRecord == null
                && provenance.streams().entrySet().stream()
                        .anyMatch(other -> other.getValue().source().equals(ledgerName)
                                && stream.mayBeRenamedFrom(other.getKey(), provenance));
    }

    /** Returns the ledger name to continue from, if {@code onSourceChange} says to keep the progress. */
    private Optional<String> applyPolicy() {
        if (!dataset.hasCursor()) {
            return Optional.empty();
        }
        requireNoFileProgress();
        List<String> candidates = findCandidates();
        if (candidates.isEmpty() || !stream.decideToKeepProgress(loadScope, describeChange(candidates.getFirst()))) {
            return Optional.empty();
        }
        if (candidates.size() > 1 && loadScope.scope() == LoadScope.Scope.NEW) {
            throw new Failure.Misconfigured(
                    ErrorCode.SOURCE_CHANGED,
                    "onSourceChange is KeepProgress, but each of %s can be the earlier source of %s. Run the Sync once with the earlier source, or do a full refresh"
                            .formatted(candidates, stream.getKey()));
        }
        return candidates.size() > 1 ? Optional.empty() : Optional.of(candidates.getFirst());
    }

    /** The ledger entries of files say nothing about a cursor, so there is no progress that could be kept. */
    private void requireNoFileProgress() {
        if (ownRecord != null
                && !provenance.tables().containsKey(ownRecord.source())
                && loadScope.scope() == LoadScope.Scope.NEW
                && stream.policy().onSourceChange() != OnSourceChange.LOAD_AS_NEW
                && stream.hasFileProgress(provenance, ownRecord.source())) {
            throw new Failure.Misconfigured(
                    ErrorCode.SOURCE_CHANGED,
                    "%s now reads %s, but has loaded files from %s. Set onSourceChange to LoadAsNew, with spec.cursor.start to skip the rows that the files held, or do a full refresh"
                            .formatted(stream.getKey(), identity.location(), ownRecord.source()));
        }
    }

    /** Returns the ledger names of the most likely earlier sources that have progress. */
    private List<String> findCandidates() {
        if (ownRecord != null && hasProgress(ownRecord.source()) && !isSeparateSource(ownRecord.source())) {
            return List.of(ownRecord.source());
        }
        List<String> recorded = provenance.tables().entrySet().stream()
                .filter(table -> hasSameName(table)
                        || table.getValue().hasSameObject(identity)
                        || ((stream.policy().hasGeneratedName() || isOfPossiblePredecessor(table.getKey()))
                                && isSimilar(table.getValue().location())))
                .map(Map.Entry::getKey)
                .filter(this::hasProgress)
                .sorted()
                .toList();
        return recorded.isEmpty() && ownRecord == null ? findVersion1Candidates() : recorded;
    }

    /** A generated Stream name does not imply that another table of the same database replaces the earlier one. */
    private boolean isSeparateSource(String ledgerName) {
        TableIdentity earlier = provenance.tables().get(ledgerName);
        return stream.policy().hasGeneratedName()
                && earlier != null
                && earlier.hasDifferentTable(identity)
                && !isSimilar(earlier.location());
    }

    private List<String> findVersion1Candidates() {
        boolean hasRun = stream.getVersion1Keys(provenance).contains(stream.getKey());
        if (!hasRun
                && stream.getVersion1Keys(provenance).stream()
                        .noneMatch(key -> stream.mayBeRenamedFrom(key, provenance))) {
            return List.of();
        }
        List<String> unclaimed = stream.getLedger()
                .scanEntries()
                .filter(entry -> entry.file().version().isEmpty())
                .map(entry -> entry.file().name())
                .filter(name -> !provenance.tables().containsKey(name))
                .sorted()
                .toList();
        List<String> similar = unclaimed.stream().filter(this::isSimilar).toList();
        return similar.isEmpty() && hasRun ? unclaimed : similar;
    }

    /** Returns whether {@code location} names the same table in any database, or a query that can replace this source. */
    private boolean isSimilar(String location) {
        return location.endsWith("/"
                        + identity.location()
                                .substring(stream.source().getRoot().length()))
                || (location.startsWith(stream.source().getRoot())
                        && (identity.queryDigest() != null || location.endsWith("/query")));
    }

    private boolean hasProgress(String ledgerName) {
        return stream.findEntry(ledgerName).isPresent();
    }

    private String describeChange(String ledgerName) {
        TableIdentity earlier = provenance.tables().getOrDefault(ledgerName, TableIdentity.ofLocation(ledgerName));
        String detail = !earlier.location().equals(identity.location())
                ? earlier.location()
                : earlier.hasDifferentDatabase(identity)
                        ? "another database at that address"
                        : "another query of that database";
        return "%s now reads %s, but %s has the cursor of %s"
                .formatted(
                        stream.getKey(),
                        identity.location(),
                        stream.destination().getName(),
                        detail);
    }

    private String allocateLedgerName() {
        return Stream.iterate(1, number -> number + 1)
                .map(number -> number == 1 ? identity.location() : identity.location() + "#" + number)
                .filter(name -> !provenance.tables().containsKey(name)
                        && (provenance.version1Streams().isEmpty() || !hasProgress(name)))
                .findFirst()
                .orElseThrow();
    }
}
