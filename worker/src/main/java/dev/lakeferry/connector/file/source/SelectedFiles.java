package dev.lakeferry.connector.file.source;

import static java.util.stream.Collectors.joining;

import dev.lakeferry.api.stream.FileFilter;
import dev.lakeferry.common.path.FileSelection;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.spi.ledger.Checkpoint;
import dev.lakeferry.spi.source.FileDataset;
import dev.lakeferry.spi.source.SourceItem;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.stream.Streams;

/** The files of a store that a selection and a filter accept. */
record SelectedFiles(
        ObjectStore store,
        FileSelection selection,
        FileFilter filter,
        QuietPeriod quietPeriod,
        WorkerContext workerContext)
        implements FileDataset {
    Iterator<List<SourceItem>> listPages() {
        return new FileListing(store, selection, filter, new DatabricksCommits(store, quietPeriod, workerContext));
    }

    String describeEmptyListing() {
        return Stream.concat(Stream.of("files.path"), filter.getFieldNames().stream())
                .collect(joining(" and ", "no file in %s matches ".formatted(store.getRoot()), ""));
    }

    @Override
    public Stream<SourceItem> streamFiles() {
        return Streams.of(listPages()).flatMap(List::stream);
    }

    @Override
    public boolean selectsFile(String name, Instant modified) {
        if (!name.startsWith(store.getRoot())) {
            return false;
        }
        String path = toPath(name);
        return selection.computeScopes().stream().anyMatch(scope -> selection.matches(scope, path))
                && filter.withoutMinAge().accepts(path, modified);
    }

    @Override
    public boolean hasFile(String name) {
        return store.find(toPath(name)).isPresent();
    }

    @Override
    public boolean defersFiles() {
        return filter.hasMinAge();
    }

    @Override
    public Stream<SourceItem> streamDeferredFiles() {
        if (!defersFiles()) {
            return Stream.empty();
        }
        return new SelectedFiles(store, selection, filter.withoutMinAge(), quietPeriod, workerContext)
                .streamFiles()
                .filter(file -> !filter.accepts(toPath(file.name()), file.modified()));
    }

    @Override
    public boolean matchesStoredChecksum(SourceItem file, Checkpoint checkpoint) {
        return SequentialFileReader.matchesStoredChecksum(store, file, checkpoint, workerContext);
    }

    private String toPath(String name) {
        return name.substring(store.getRoot().length());
    }
}
