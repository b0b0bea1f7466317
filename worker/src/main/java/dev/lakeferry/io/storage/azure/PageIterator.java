package dev.lakeferry.io.storage.azure;

import com.azure.core.http.rest.PagedIterable;
import com.azure.core.http.rest.PagedResponse;
import dev.lakeferry.io.storage.StoredObject;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Iterates over a listing. Each request returns a page and the follow-up requests. */
final class PageIterator implements Iterator<List<StoredObject>> {
    interface Request {
        Page send();
    }

    /** A page may be empty. The listing ends only when no requests remain. */
    record Page(List<StoredObject> files, List<Request> next) {}

    private final Deque<Request> pendingRequests = new ArrayDeque<>();

    PageIterator(Request first) {
        pendingRequests.push(first);
    }

    /** Returns whether {@code maxDepth} excludes all subdirectories of the directory of {@code prefix}. */
    static boolean isSingleDirectoryListing(String prefix, int maxDepth) {
        return prefix.split("/", -1).length >= maxDepth;
    }

    /** Sends one request of one of the SDK's listings. */
    static <T> PagedResponse<T> fetchPage(PagedIterable<T> listing, @Nullable String marker) {
        return (marker == null ? listing.iterableByPage() : listing.iterableByPage(marker))
                .iterator()
                .next();
    }

    /** Returns the request for the page after this one, if there is one. */
    static List<Request> getContinuationRequests(PagedResponse<?> page, Function<String, Page> pageFetcher) {
        String marker = page.getContinuationToken();
        return marker == null || marker.isEmpty() ? List.of() : List.of(() -> pageFetcher.apply(marker));
    }

    @Override
    public boolean hasNext() {
        return !pendingRequests.isEmpty();
    }

    @Override
    public List<StoredObject> next() {
        Page page = pendingRequests.pop().send();
        page.next.reversed().forEach(pendingRequests::push);
        return page.files;
    }
}
