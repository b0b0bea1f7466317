package dev.lakeferry.engine.identity;

import dev.lakeferry.api.sync.SyncSpec.Mode;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.engine.LoadContext;
import dev.lakeferry.engine.RetryHints;
import dev.lakeferry.engine.StreamLoader;
import dev.lakeferry.engine.plan.LoadScope;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.ledger.Provenance;
import dev.lakeferry.spi.source.FileDataset;
import dev.lakeferry.spi.source.SourceItem;
import dev.lakeferry.spi.source.SourceTable;
import dev.lakeferry.spi.source.TableDataset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Starts an attempt: binds each Stream's source to its progress, and checks that the attempt may change the table. */
public final class LoadBinder {
    private record BoundStream(
            StreamLoader stream, LoadScope loadScope, SourceBinding binding, long minimumFileCount) {}

    private LoadBinder() {}

    /** Returns a load for each of {@code streams} that can run now. They all commit the same provenance. */
    public static List<LoadContext> bindLoads(
            List<StreamLoader> streams,
            Function<StreamLoader, LoadScope> scopeResolver,
            TableState target,
            RetryHints retryHints) {
        Provenance stored = target.committedRuns().resolveProvenance();
        Provenance provenance = stored;
        List<BoundStream> bound = new ArrayList<>();
        for (StreamLoader stream : streams) {
            LoadScope loadScope = scopeResolver.apply(stream);
            Optional<SourceBinding> binding = loadScope.scope() == LoadScope.Scope.NOTHING
                    ? Optional.empty()
                    : resolveSource(stream, loadScope, provenance);
            if (binding.isPresent()) {
                provenance = binding.get().provenance();
                bound.add(new BoundStream(
                        stream,
                        loadScope,
                        binding.get(),
                        loadScope.isReplace() ? countQualifiedFiles(stream.getContext()) : 0));
            }
        }
        boolean replaces = !bound.isEmpty() && bound.getFirst().loadScope.isReplace();
        if (replaces && !mayReplace(bound)) {
            return List.of();
        }
        Provenance next = provenance;
        Provenance.Update update = new Provenance.Update(stored, replaces ? next.withoutVersion1Streams() : next);
        return bound.stream()
                .map(boundStream -> boundStream.stream.createLoad(
                        boundStream.loadScope.withUpdate(update),
                        new SourceBinding(boundStream.binding.stream(), next, boundStream.minimumFileCount),
                        retryHints))
                .toList();
    }

    private static Optional<SourceBinding> resolveSource(
            StreamLoader stream, LoadScope loadScope, Provenance provenance) {
        StreamContext context = stream.getContext();
        if (context.source().getDataset() instanceof TableDataset table) {
            requireOtherTable(context, table.identifyTable(), loadScope);
            return Optional.of(new TableSourceResolver(context, table, loadScope, provenance, stream.getWarnings())
                    .resolveSource());
        }
        Optional<SourceBinding> binding = new FileSourceResolver(context, loadScope, provenance).resolveSource();
        if (binding.isEmpty()) {
            context.source().findEmptyListingWarning().ifPresent(stream.getWarnings()::add);
        }
        return binding;
    }

    /** A view or a query may read the destination, unless a Replace would swap the table for a part of itself. */
    private static void requireOtherTable(StreamContext stream, SourceTable source, LoadScope loadScope) {
        String location = source.identity().location();
        String tableId = loadScope.isReplace() && source.baseTableId() != null
                ? source.baseTableId()
                : source.identity().tableId();
        if (location.equals(stream.destination().getName())
                || (tableId != null && stream.destination().isSameTable(source, tableId))) {
            throw new Failure.Misconfigured(
                    ErrorCode.SOURCE_IS_DESTINATION,
                    "%s is both the source and the destination: the Stream reads it as %s. Give the destination another schema, or another name with 'as'"
                            .formatted(stream.destination().getName(), location));
        }
    }

    /** A file that is uploaded again after this count drops out of the planner's listing, which then has fewer. */
    private static long countQualifiedFiles(StreamContext stream) {
        return stream.source().getDataset() instanceof FileDataset files && files.defersFiles()
                ? files.streamFiles()
                        .filter(file -> !stream.destination().isOwnOutput(file.name()))
                        .count()
                : 0;
    }

    /** A Replace runs again by itself, but a full refresh that is deferred must not look as if it were done. */
    private static boolean mayReplace(List<BoundStream> bound) {
        ReplaceGuard guard =
                new ReplaceGuard(bound.stream().map(BoundStream::binding).toList());
        guard.requireOwnRows();
        Optional<SourceItem> blocking = guard.findBlockingFile();
        if (blocking.isEmpty()) {
            return true;
        }
        StreamLoader primaryStream = bound.getFirst().stream;
        String problem =
                "%s is more recent than files.minAge allows, so %s keeps its rows until all files are old enough"
                        .formatted(
                                blocking.get().name(),
                                primaryStream.getContext().destination().getName());
        if (primaryStream.getPolicy().writeOptions().mode() != Mode.REPLACE) {
            throw new Failure.BadData(
                    ErrorCode.FILES_TOO_RECENT, problem + ". Repeat the full refresh then, or lower files.minAge");
        }
        primaryStream.getWarnings().add(problem);
        return false;
    }
}
