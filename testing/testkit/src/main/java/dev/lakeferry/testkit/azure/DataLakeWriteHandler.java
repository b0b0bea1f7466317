package dev.lakeferry.testkit.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.storage.blob.BlobServiceClient;
import com.azure.storage.blob.models.BlobHttpHeaders;
import com.azure.storage.blob.models.BlobProperties;
import java.io.ByteArrayOutputStream;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Implements the Data Lake write operations with Blob requests. Not thread-safe. */
final class DataLakeWriteHandler {
    private final BlobServiceClient service;
    /** By the request's path, then by position. */
    private final Map<String, Map<Long, byte[]>> unflushed = new HashMap<>();

    /** The ETags of the files that this handler wrote. A file that Put Blob overwrites gets another ETag. */
    private final Set<String> writtenEtags = new HashSet<>();

    DataLakeWriteHandler(BlobServiceClient service) {
        this.service = service;
    }

    /** Returns whether the target of {@code request} was written through the Data Lake API. */
    boolean isDataLakeFile(Request request) {
        return !writtenEtags.isEmpty()
                && getPathTree(request.getContainer())
                        .find(request.getBlobName())
                        .filter(entry -> writtenEtags.contains(entry.etag()))
                        .isPresent();
    }

    private RawHttpResponse recordWrite(Request request, int status) {
        PathEntry entry = getTargetEntry(request);
        writtenEtags.add(entry.etag());
        return entry.toResponse(status);
    }

    RawHttpResponse apply(Request request, byte[] content) {
        Optional<RenameSource> source = RenameSource.of(request);
        if (source.isPresent()) {
            return rename(source.get(), request);
        }
        if (request.getBlobName().isEmpty()) {
            throw new StorageError(501, "NotImplemented");
        }
        return switch (request.method() + " " + request.getParameter("resource") + request.getParameter("action")) {
            case "PUT file", "PUT directory" -> create(request);
            case "PATCH append" -> append(request, content);
            case "PATCH flush" -> flush(request, parsePosition(request));
            case "DELETE " -> delete(request);
            default -> throw new StorageError(501, "NotImplemented");
        };
    }

    private RawHttpResponse create(Request request) {
        PathTree tree = getPathTree(request.getContainer());
        boolean directory = request.getParameter("resource").equals("directory");
        Optional<PathEntry> existing = tree.find(request.getBlobName());
        checkConditions(request, existing);
        if (existing.isPresent() && existing.get().isDirectory() != directory) {
            throw new StorageError(409, "PathConflict");
        }
        Map<String, String> metadata = parseMetadata(request);
        if (directory) {
            metadata.put(PathEntry.DIRECTORY_METADATA_KEY, "true");
        }
        tree.createAncestors(request.getBlobName());
        tree.write(request.getBlobName(), new byte[0], createContentHeaders(request, null), metadata);
        unflushed.remove(request.path());
        return recordWrite(request, 201);
    }

    private RawHttpResponse append(Request request, byte[] content) {
        if (getTargetEntry(request).isDirectory()) {
            throw new StorageError(409, "PathConflict");
        }
        unflushed.computeIfAbsent(request.path(), _ -> new HashMap<>()).put(parsePosition(request), content);
        if (Boolean.parseBoolean(request.getParameter("flush"))) {
            flush(request, parsePosition(request) + content.length);
        }
        return RawHttpResponse.empty(202);
    }

    private RawHttpResponse flush(Request request, long length) {
        PathTree tree = getPathTree(request.getContainer());
        checkConditions(request, Optional.of(getTargetEntry(request)));
        var content = new ByteArrayOutputStream();
        tree.getBlobClient(request.getBlobName()).downloadStream(content);
        Map<Long, byte[]> chunks = new HashMap<>(unflushed.getOrDefault(request.path(), Map.of()));
        while (content.size() < length && chunks.containsKey((long) content.size())) {
            content.writeBytes(chunks.remove((long) content.size()));
        }
        if (content.size() != length) {
            throw new StorageError(400, "InvalidFlushPosition");
        }
        BlobProperties previousProperties =
                tree.getBlobClient(request.getBlobName()).getProperties();
        tree.write(
                request.getBlobName(),
                content.toByteArray(),
                createContentHeaders(request, previousProperties),
                previousProperties.getMetadata());
        unflushed.remove(request.path());
        if (Boolean.parseBoolean(request.getParameter("retainUncommittedData"))) {
            unflushed.put(request.path(), chunks);
        }
        return recordWrite(request, 200);
    }

    private RawHttpResponse rename(RenameSource source, Request request) {
        PathTree from = getPathTree(source.container());
        PathTree to = getPathTree(request.getContainer());
        PathEntry moved = from.find(source.path()).orElseThrow(() -> new StorageError(404, "SourcePathNotFound"));
        if (!matchesEtag(request.getHeader("x-ms-source-if-match"), Optional.of(moved))) {
            throw new StorageError(412, "SourceConditionNotMet");
        }
        checkDestination(request, moved);
        if (source.container().equals(request.getContainer())
                && (request.getBlobName() + "/").startsWith(source.path() + "/")) {
            throw new StorageError(400, "InvalidRenameSourcePath");
        }
        from.createAncestors(source.path());
        for (PathEntry blob : from.listBlobsAt(source.path())) {
            String name =
                    request.getBlobName() + blob.name().substring(source.path().length());
            to.getBlobClient(name).copyFromUrl(from.getBlobClient(blob.name()).getBlobUrl());
            from.getBlobClient(blob.name()).delete();
        }
        return recordWrite(request, 201);
    }

    private void checkDestination(Request request, PathEntry moved) {
        PathTree tree = getPathTree(request.getContainer());
        List<String> ancestors = PathTree.listAncestors(request.getBlobName());
        if (!ancestors.isEmpty()
                && tree.find(ancestors.getLast()).filter(PathEntry::isDirectory).isEmpty()) {
            throw new StorageError(404, "RenameDestinationParentPathNotFound");
        }
        Optional<PathEntry> existing = tree.find(request.getBlobName());
        checkConditions(request, existing);
        if (existing.isPresent() && existing.get().isDirectory() != moved.isDirectory()) {
            throw new StorageError(409, "InvalidSourceOrDestinationResourceType");
        }
        if (!tree.listDescendants(request.getBlobName()).isEmpty()) {
            throw new StorageError(409, "DirectoryNotEmpty");
        }
    }

    private RawHttpResponse delete(Request request) {
        PathTree tree = getPathTree(request.getContainer());
        checkConditions(request, Optional.of(getTargetEntry(request)));
        if (!Boolean.parseBoolean(request.getParameter("recursive"))
                && !tree.listDescendants(request.getBlobName()).isEmpty()) {
            throw new StorageError(409, "DirectoryNotEmpty");
        }
        tree.createAncestors(request.getBlobName());
        tree.listBlobsAt(request.getBlobName())
                .forEach(blob -> tree.getBlobClient(blob.name()).delete());
        unflushed.remove(request.path());
        return RawHttpResponse.empty(200);
    }

    private PathTree getPathTree(String container) {
        return new PathTree(service.getBlobContainerClient(container));
    }

    private PathEntry getTargetEntry(Request request) {
        return getPathTree(request.getContainer())
                .find(request.getBlobName())
                .orElseThrow(() -> new StorageError(404, "PathNotFound"));
    }

    private static void checkConditions(Request request, Optional<PathEntry> existing) {
        if (request.getHeader("If-None-Match").equals("*") && existing.isPresent()) {
            throw new StorageError(409, "PathAlreadyExists");
        }
        if (!matchesEtag(request.getHeader("If-Match"), existing)) {
            throw new StorageError(412, "ConditionNotMet");
        }
    }

    private static boolean matchesEtag(String condition, Optional<PathEntry> entry) {
        String etag = condition.replace("\"", "");
        return etag.isEmpty()
                || entry.filter(found -> etag.equals("*") || etag.equals(found.etag()))
                        .isPresent();
    }

    private static long parsePosition(Request request) {
        return Long.parseLong(request.getParameter("position"));
    }

    private static BlobHttpHeaders createContentHeaders(Request request, @Nullable BlobProperties previousProperties) {
        var headers = new BlobHttpHeaders();
        if (previousProperties != null) {
            headers.setContentType(previousProperties.getContentType())
                    .setContentEncoding(previousProperties.getContentEncoding());
        }
        Optional.ofNullable(request.headers().get("x-ms-content-type")).ifPresent(headers::setContentType);
        Optional.ofNullable(request.headers().get("x-ms-content-encoding")).ifPresent(headers::setContentEncoding);
        return headers;
    }

    /** The header holds {@code NAME=BASE64} pairs, separated by commas. */
    private static Map<String, String> parseMetadata(Request request) {
        Map<String, String> metadata = new HashMap<>();
        for (String property : request.getHeader("x-ms-properties").split(",", -1)) {
            String[] pair = property.strip().split("=", 2);
            if (pair.length == 2) {
                metadata.put(pair[0], new String(Base64.getDecoder().decode(pair[1]), UTF_8));
            }
        }
        return metadata;
    }
}
