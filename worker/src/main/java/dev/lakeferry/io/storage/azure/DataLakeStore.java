package dev.lakeferry.io.storage.azure;

import com.azure.core.http.rest.PagedResponse;
import com.azure.core.util.Context;
import com.azure.storage.file.datalake.DataLakeFileClient;
import com.azure.storage.file.datalake.DataLakeFileSystemClient;
import com.azure.storage.file.datalake.models.DataLakeRequestConditions;
import com.azure.storage.file.datalake.models.ListPathsOptions;
import com.azure.storage.file.datalake.models.PathItem;
import com.azure.storage.file.datalake.options.DataLakePathCreateOptions;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.io.context.TaskExecutor;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.ObjectStore.Appendability;
import dev.lakeferry.io.storage.ObjectStore.PublishResult;
import dev.lakeferry.io.storage.StagedFile;
import dev.lakeferry.io.storage.StoredObject;
import dev.lakeferry.io.storage.Upload;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A container of an account with a hierarchical namespace. It is listed by directory, which is the scope of ACLs and
 * directory SAS tokens. A file is published by an atomic rename. Reads use the Blob service, as the Data Lake SDK does.
 */
final class DataLakeStore implements ObjectStore {
    private static final int PAGE_SIZE = 5000;

    private final BlobStore blobs;
    private final DataLakeFileSystemClient files;
    private final RequestExecutor requestExecutor;
    private final TaskExecutor taskExecutor;

    DataLakeStore(
            BlobStore blobs,
            DataLakeFileSystemClient files,
            RequestExecutor requestExecutor,
            TaskExecutor taskExecutor) {
        this.taskExecutor = taskExecutor;
        this.blobs = blobs;
        this.files = files;
        this.requestExecutor = requestExecutor;
    }

    @Override
    public String getRoot() {
        return blobs.getRoot();
    }

    /**
     * If {@code prefix} ends within a name, lists its parent directory, and then the matching subdirectories
     * recursively.
     */
    @Override
    public Iterator<List<StoredObject>> list(String prefix, int maxDepth) {
        String directory = getParentDirectory(prefix);
        ListingScope scope = PageIterator.isSingleDirectoryListing(prefix, maxDepth)
                ? ListingScope.DIRECTORY
                : prefix.isEmpty() || prefix.endsWith("/") ? ListingScope.TREE : ListingScope.MATCHING_TREES;
        return new PageIterator(() -> fetchPage(directory, prefix, scope, null));
    }

    private enum ListingScope {
        DIRECTORY,
        TREE,
        MATCHING_TREES
    }

    private PageIterator.Page fetchPage(String directory, String prefix, ListingScope scope, @Nullable String marker) {
        ListPathsOptions options = new ListPathsOptions()
                .setPath(directory.isEmpty() ? null : directory)
                .setRecursive(scope == ListingScope.TREE)
                .setMaxResults(PAGE_SIZE);
        return requestExecutor.execute(
                blobs.describeAction("list", prefix),
                () -> {
                    PagedResponse<PathItem> page = PageIterator.fetchPage(files.listPaths(options, null), marker);
                    List<StoredObject> found = new ArrayList<>();
                    List<PageIterator.Request> next = new ArrayList<>();
                    for (PathItem item : page.getValue()) {
                        String path = item.getName();
                        if (path.startsWith(prefix) && !item.isDirectory()) {
                            found.add(BlobStore.createStoredObject(
                                    path, item.getContentLength(), item.getETag(), item.getLastModified()));
                        } else if (path.startsWith(prefix) && scope == ListingScope.MATCHING_TREES) {
                            next.add(() -> fetchPage(path, path + "/", ListingScope.TREE, null));
                        }
                    }
                    next.addAll(PageIterator.getContinuationRequests(
                            page, nextMarker -> fetchPage(directory, prefix, scope, nextMarker)));
                    return new PageIterator.Page(found, next);
                },
                errorResponse -> errorResponse.hasCode("PathNotFound")
                        ? Optional.of(new PageIterator.Page(List.of(), List.of()))
                        : Optional.empty());
    }

    private static String getParentDirectory(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }

    @Override
    public Optional<StoredObject> find(String path) {
        return blobs.find(path);
    }

    @Override
    public Optional<Instant> findAppendBlobCreationTime(String path) {
        return blobs.findAppendBlobCreationTime(path);
    }

    @Override
    public Appendability read(StoredObject object, long offset, byte[] output, int length) {
        return blobs.read(object, offset, output, length);
    }

    @Override
    public Upload startUpload(String path, String workPrefix) {
        StagedFile stagedFile = new StagedFile(path, workPrefix, UUID.randomUUID(), 0);
        DataLakeFileClient file = files.getFileClient(stagedFile.resolveWorkPath());
        String action = blobs.describeAction("write", stagedFile.resolveWorkPath());
        requestExecutor.execute(
                action,
                () -> file.createWithResponse(
                        new DataLakePathCreateOptions()
                                .setMetadata(Map.of(
                                        BlobStore.WRITER_ID_KEY, stagedFile.id().toString())),
                        null,
                        Context.NONE));
        return new MultipartUpload(
                stagedFile,
                (offset, part) -> requestExecutor.execute(
                        action,
                        () -> file.appendWithResponse(part, offset, null, null, null, Context.NONE),
                        errorResponse -> failIfRemoved(errorResponse, stagedFile)),
                size -> requestExecutor.execute(
                        action,
                        () -> file.flush(size, /* overwrite= */ true),
                        errorResponse -> failIfRemoved(errorResponse, stagedFile)),
                taskExecutor);
    }

    private <T> Optional<T> failIfRemoved(ErrorResponse errorResponse, StagedFile file) {
        if (errorResponse.hasCode("PathNotFound")) {
            throw new Failure.Transient(
                    ErrorCode.TRANSIENT_ERROR,
                    "%s%s was removed while it was being written".formatted(getRoot(), file.resolveWorkPath()));
        }
        return Optional.empty();
    }

    @Override
    public void delete(String path) {
        blobs.delete(path);
    }

    @Override
    public PublishResult publish(StagedFile file) {
        PublishResult result = renameIntoDirectory(file);
        // A worker that uses the Blob service stages a file as uncommitted blocks, which have no work path.
        return result == PublishResult.LOST ? blobs.publish(file) : result;
    }

    /** Renames the staged file to its path, and creates the parent directory if it is missing. */
    private PublishResult renameIntoDirectory(StagedFile file) {
        return rename(file).orElseGet(() -> {
            String directory = getParentDirectory(file.path());
            requestExecutor.execute(
                    blobs.describeAction("create", directory), () -> files.createDirectoryIfNotExists(directory));
            return rename(file)
                    .orElseThrow(() -> new Failure.Transient(
                            ErrorCode.TRANSIENT_ERROR,
                            "the directory %s%s was removed while a file was being moved into it"
                                    .formatted(getRoot(), directory)));
        });
    }

    /** Renames the staged file to its path. Returns empty if the target's parent directory does not exist. */
    private Optional<PublishResult> rename(StagedFile file) {
        DataLakeRequestConditions ifAbsent = new DataLakeRequestConditions().setIfNoneMatch("*");
        return requestExecutor.execute(
                blobs.describeAction("write", file.path()),
                () -> {
                    files.getFileClient(file.resolveWorkPath())
                            .renameWithResponse(null, file.path(), null, ifAbsent, null, Context.NONE);
                    return Optional.of(PublishResult.DONE);
                },
                errorResponse -> switch (errorResponse.code()) {
                    case "RenameDestinationParentPathNotFound" -> Optional.of(Optional.empty());
                    case "PathAlreadyExists", "ConditionNotMet", "SourcePathNotFound" ->
                        Optional.of(Optional.of(
                                isOwnedByAnotherWriter(file)
                                        ? PublishResult.PATH_TAKEN
                                        : file.resolvePublishResult(this)));
                    default -> Optional.empty();
                });
    }

    private boolean isOwnedByAnotherWriter(StagedFile file) {
        return blobs.findProperties(file.path())
                .map(found -> found.getMetadata().get(BlobStore.WRITER_ID_KEY))
                .filter(writer -> !writer.equals(file.id().toString()))
                .isPresent();
    }
}
