package dev.lakeferry.testkit.azure;

import com.azure.core.util.BinaryData;
import com.azure.storage.blob.BlobClient;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.models.BlobHttpHeaders;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.blob.options.BlockBlobSimpleUploadOptions;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A container's blobs, seen as files and directories. The root is the empty path. */
record PathTree(BlobContainerClient container) {
    private static final int MAX_PAGE_SIZE = 5000;

    /** Returns the directories above a path, outermost first and without the root. */
    static List<String> listAncestors(String path) {
        return IntStream.range(1, path.length())
                .filter(index -> path.charAt(index) == '/')
                .mapToObj(index -> path.substring(0, index))
                .toList();
    }

    Optional<PathEntry> find(String path) {
        return findBlob(path)
                .or(() -> listBlobs(path + "/", 1).findFirst().map(child -> child.createImplicitDirectory(path)));
    }

    /** Everything under a directory, at any depth. */
    NavigableMap<String, PathEntry> listDescendants(String directory) {
        NavigableMap<String, PathEntry> entries = new TreeMap<>(PathEntry.ORDER);
        for (PathEntry blob : listBlobsUnder(directory)) {
            entries.put(blob.name(), blob);
            listAncestors(blob.name()).stream()
                    .filter(ancestor -> ancestor.length() > directory.length())
                    .forEach(ancestor -> entries.computeIfAbsent(ancestor, blob::createImplicitDirectory));
        }
        return entries;
    }

    /** Returns the blobs that make up a path: its own, if it has one, and those under it. */
    List<PathEntry> listBlobsAt(String path) {
        return Stream.concat(findBlob(path).stream(), listBlobsUnder(path).stream())
                .toList();
    }

    /** Gives each directory above the path a blob, so that it outlives its contents. */
    void createAncestors(String path) {
        for (String ancestor : listAncestors(path)) {
            Optional<PathEntry> existing = findBlob(ancestor);
            if (existing.isEmpty()) {
                write(ancestor, new byte[0], new BlobHttpHeaders(), Map.of(PathEntry.DIRECTORY_METADATA_KEY, "true"));
            } else if (!existing.get().isDirectory()) {
                throw new StorageError(409, "PathConflict");
            }
        }
    }

    void write(String path, byte[] content, BlobHttpHeaders headers, Map<String, String> metadata) {
        var options = new BlockBlobSimpleUploadOptions(BinaryData.fromBytes(content))
                .setHeaders(headers)
                .setMetadata(metadata);
        getBlobClient(path).getBlockBlobClient().uploadWithResponse(options, null, null);
    }

    BlobClient getBlobClient(String path) {
        return container.getBlobClient(path);
    }

    private Optional<PathEntry> findBlob(String path) {
        return listBlobs(path, 1).findFirst().filter(first -> first.name().equals(path));
    }

    private List<PathEntry> listBlobsUnder(String directory) {
        return listBlobs(directory.isEmpty() ? "" : directory + "/", MAX_PAGE_SIZE)
                .toList();
    }

    private Stream<PathEntry> listBlobs(String prefix, int pageSize) {
        var options = new ListBlobsOptions()
                .setPrefix(prefix)
                .setMaxResultsPerPage(pageSize)
                .setDetails(new BlobListDetails().setRetrieveMetadata(true));
        return container.listBlobs(options, null).stream().map(PathEntry::of);
    }
}
