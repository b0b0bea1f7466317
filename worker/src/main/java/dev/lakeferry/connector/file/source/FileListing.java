package dev.lakeferry.connector.file.source;

import dev.lakeferry.api.stream.FileFilter;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.path.FileSelection;
import dev.lakeferry.common.path.FileSelection.Scope;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.StoredObject;
import dev.lakeferry.spi.source.SourceItem;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;

/** The pages of the files that a Stream selects. A file that it names without a wildcard must exist. */
final class FileListing implements Iterator<List<SourceItem>> {
    private final ObjectStore store;
    private final FileSelection selection;
    private final FileFilter filter;
    private final DatabricksCommits commits;
    private final Iterator<Scope> scopes;
    private Iterator<List<StoredObject>> pages = Collections.emptyIterator();
    private Predicate<String> inScope = _ -> false;
    private boolean isWildcardScope;

    FileListing(ObjectStore store, FileSelection selection, FileFilter filter, DatabricksCommits commits) {
        this.commits = commits;
        this.store = store;
        this.selection = selection;
        this.filter = filter;
        this.scopes = selection.computeScopes().iterator();
    }

    @Override
    public boolean hasNext() {
        while (!pages.hasNext() && scopes.hasNext()) {
            Scope scope = scopes.next();
            isWildcardScope = scope instanceof Scope.Listing;
            inScope = path -> selection.matches(scope, path);
            pages = switch (scope) {
                case Scope.File(String path) ->
                    List.of(List.of(requireFile(path))).iterator();
                case Scope.Listing(String prefix, int maxDepth) -> store.list(prefix, maxDepth);
            };
        }
        if (!pages.hasNext()) {
            commits.close();
        }
        return pages.hasNext();
    }

    /** Reading both a link, such as {@code latest.csv}, and its target would load the same rows twice. */
    private boolean isLinkToSelectedFile(StoredObject object) {
        return store.findLinkTarget(object.path())
                .filter(target -> filter.accepts(target, object.modified())
                        && selection.computeScopes().stream().anyMatch(scope -> selection.matches(scope, target)))
                .isPresent();
    }

    private StoredObject requireFile(String path) {
        return store.find(path)
                .orElseThrow(() -> new Failure.Misconfigured(
                        ErrorCode.PATH_NOT_FOUND,
                        "there is no file %s%s. Correct files.path; for the files in a directory, end it with /*.csv"
                                .formatted(store.getRoot(), path)));
    }

    @Override
    public List<SourceItem> next() {
        List<StoredObject> page = pages.next();
        List<StoredObject> selected = page.stream()
                .filter(object -> inScope.test(object.path()) && filter.accepts(object.path(), object.modified()))
                .filter(object -> !isLinkToSelectedFile(object))
                .toList();
        return (isWildcardScope ? commits.retainCommitted(selected, page) : selected)
                .stream()
                        .map(object -> new SourceItem(
                                store.getRoot() + object.path(), object.version(), object.size(), object.modified()))
                        .toList();
    }
}
