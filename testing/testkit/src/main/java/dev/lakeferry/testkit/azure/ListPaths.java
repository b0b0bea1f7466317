package dev.lakeferry.testkit.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** The Data Lake API's listing. */
final class ListPaths {
    private static final int MAX_PAGE_SIZE = 5000;

    private ListPaths() {}

    static RawHttpResponse handleRequest(Request request, PathTree tree) {
        String directory = request.getParameter("directory").replaceAll("^/+|/+$", "");
        boolean recursive = Boolean.parseBoolean(request.getParameter("recursive"));
        String startAfter = new String(Base64.getDecoder().decode(request.getParameter("continuation")), UTF_8);
        String requestedSize = request.getParameter("maxResults");
        int size = requestedSize.isEmpty() ? MAX_PAGE_SIZE : Math.min(Integer.parseInt(requestedSize), MAX_PAGE_SIZE);
        if (size < 1) {
            throw new StorageError(400, "OutOfRangeQueryParameterValue");
        }
        List<PathEntry> remainingEntries = listEntries(tree, directory).stream()
                .filter(entry -> recursive || entry.name().indexOf('/', directory.length() + 1) < 0)
                .filter(entry -> PathEntry.ORDER.compare(entry.name(), startAfter) > 0)
                .toList();
        RawHttpResponse page = RawHttpResponse.ofJson(
                200,
                Map.of(
                        "paths",
                        remainingEntries.stream()
                                .limit(size)
                                .map(PathEntry::toListingFields)
                                .toList()));
        if (remainingEntries.size() > size) {
            page.withHeader(
                    "x-ms-continuation",
                    Base64.getEncoder()
                            .encodeToString(
                                    remainingEntries.get(size - 1).name().getBytes(UTF_8)));
        }
        return page;
    }

    /** Lists {@code directory} recursively. If it names a file, returns that file, as the service does. */
    private static Collection<PathEntry> listEntries(PathTree tree, String directory) {
        if (!directory.isEmpty()) {
            PathEntry named = tree.find(directory).orElseThrow(() -> new StorageError(404, "PathNotFound"));
            if (!named.isDirectory()) {
                return List.of(named);
            }
        }
        return tree.listDescendants(directory).values();
    }
}
