package dev.lakeferry.io.storage.azure;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNullElse;

import com.azure.core.http.rest.PagedIterable;
import com.azure.core.http.rest.PagedResponse;
import com.azure.core.util.BinaryData;
import com.azure.core.util.Context;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobItemProperties;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.BlobProperties;
import com.azure.storage.blob.models.BlobRequestConditions;
import com.azure.storage.blob.models.BlobType;
import com.azure.storage.blob.models.DeleteSnapshotsOptionType;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.blob.options.BlockBlobCommitBlockListOptions;
import com.azure.storage.blob.options.BlockBlobStageBlockOptions;
import com.azure.storage.blob.specialized.BlockBlobClient;
import dev.lakeferry.io.context.TaskExecutor;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.ObjectStore.Appendability;
import dev.lakeferry.io.storage.ObjectStore.PublishResult;
import dev.lakeferry.io.storage.StagedFile;
import dev.lakeferry.io.storage.StoredObject;
import dev.lakeferry.io.storage.Upload;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A container accessed through the Blob service. A file is staged as uncommitted blocks, which expire after a week. */
final class BlobStore implements ObjectStore {
    private static final int PAGE_SIZE = 5000;

    /** The metadata key by which a retry recognizes the blob that its earlier attempt created. */
    static final String WRITER_ID_KEY = "lakeferry_id";

    private final BlobContainerClient container;
    private final String root;
    private final RequestExecutor requestExecutor;
    private final TaskExecutor taskExecutor;

    BlobStore(
            String account, BlobContainerClient container, RequestExecutor requestExecutor, TaskExecutor taskExecutor) {
        this.taskExecutor = taskExecutor;
        this.container = container;
        this.root = account + "/" + container.getBlobContainerName() + "/";
        this.requestExecutor = requestExecutor;
    }

    @Override
    public String getRoot() {
        return root;
    }

    @Override
    public Iterator<List<StoredObject>> list(String prefix, int maxDepth) {
        ListBlobsOptions options = new ListBlobsOptions()
                .setPrefix(prefix.isEmpty() ? null : prefix)
                .setMaxResultsPerPage(PAGE_SIZE)
                .setDetails(new BlobListDetails().setRetrieveMetadata(true));
        PagedIterable<BlobItem> listing = PageIterator.isSingleDirectoryListing(prefix, maxDepth)
                ? container.listBlobsByHierarchy("/", options, null)
                : container.listBlobs(options, null);
        return new PageIterator(() -> fetchPage(prefix, listing, null));
    }

    private PageIterator.Page fetchPage(String prefix, PagedIterable<BlobItem> listing, @Nullable String marker) {
        PagedResponse<BlobItem> page =
                requestExecutor.execute(describeAction("list", prefix), () -> PageIterator.fetchPage(listing, marker));
        List<StoredObject> files = page.getValue().stream()
                .filter(blob -> !Boolean.TRUE.equals(blob.isPrefix()))
                .flatMap(blob -> {
                    BlobItemProperties blobProperties = blob.getProperties();
                    return toObjectIfFile(
                            blob.getName(),
                            blobProperties.getContentLength(),
                            blobProperties.getETag(),
                            blobProperties.getLastModified(),
                            blob.getMetadata())
                            .stream();
                })
                .toList();
        return new PageIterator.Page(
                files, PageIterator.getContinuationRequests(page, next -> fetchPage(prefix, listing, next)));
    }

    @Override
    public Optional<StoredObject> find(String path) {
        return findProperties(path)
                .flatMap(blob -> toObjectIfFile(
                        path, blob.getBlobSize(), blob.getETag(), blob.getLastModified(), blob.getMetadata()));
    }

    @Override
    public Optional<Instant> findAppendBlobCreationTime(String path) {
        return findProperties(path)
                .filter(blob -> BlobType.APPEND_BLOB.equals(blob.getBlobType()))
                .map(BlobProperties::getCreationTime)
                .map(OffsetDateTime::toInstant);
    }

    Optional<BlobProperties> findProperties(String path) {
        return requestExecutor.execute(
                describeAction("read", path),
                () -> Optional.of(container.getBlobClient(path).getProperties()),
                errorResponse -> errorResponse.status() == 404 && !errorResponse.hasCode("ContainerNotFound")
                        ? Optional.of(Optional.empty())
                        : Optional.empty());
    }

    /** Returns empty for a directory, which is a zero-length blob with marker metadata or a trailing slash. */
    private static Optional<StoredObject> toObjectIfFile(
            String path, long size, String etag, OffsetDateTime modified, @Nullable Map<String, String> metadata) {
        boolean isDirectory = size == 0
                && (path.endsWith("/")
                        || requireNonNullElse(metadata, Map.<String, String>of()).entrySet().stream()
                                .anyMatch(entry -> entry.getKey().matches("(?i)hdi_isfolder|is_directory")
                                        && "true".equalsIgnoreCase(entry.getValue())));
        return isDirectory ? Optional.empty() : Optional.of(createStoredObject(path, size, etag, modified));
    }

    /** An ETag comes with or without quotes, depending on the call. */
    static StoredObject createStoredObject(String path, long size, String etag, OffsetDateTime modified) {
        return new StoredObject(path, size, etag.replace("\"", ""), modified.toInstant());
    }

    @Override
    public Appendability read(StoredObject object, long offset, byte[] output, int length) {
        return new RangeDownload(container, object, offset, output, length)
                .execute(requestExecutor, describeAction("read", object.path()));
    }

    @Override
    public Upload startUpload(String path, String workPrefix) {
        StagedFile stagedFile = new StagedFile(path, workPrefix, UUID.randomUUID(), 0);
        BlockBlobClient blob = container.getBlobClient(path).getBlockBlobClient();
        return new MultipartUpload(
                stagedFile,
                (offset, part) -> stageBlock(blob, path, createBlockId(stagedFile.id(), offset), part),
                _ -> {},
                taskExecutor);
    }

    /** Discards the block if another writer's file at {@code path} prevents staging it. {@link #publish} reports that. */
    private void stageBlock(BlockBlobClient blob, String path, String blockId, BinaryData content) {
        requestExecutor.execute(
                describeAction("write", path),
                () -> {
                    blob.stageBlockWithResponse(new BlockBlobStageBlockOptions(blockId, content), null, Context.NONE);
                    return true;
                },
                errorResponse -> isIncompatibleBlobError(errorResponse)
                                && findProperties(path).isPresent()
                        ? Optional.of(false)
                        : Optional.empty());
    }

    /**
     * Returns whether the existing blob may accept none of this store's blocks: it was written through the Data Lake
     * API, is not a block blob, or has block IDs of another length.
     */
    private static boolean isIncompatibleBlobError(ErrorResponse errorResponse) {
        return errorResponse.hasCode("BlobOperationNotSupported", "InvalidBlobType", "InvalidBlobOrBlock");
    }

    @Override
    public void delete(String path) {
        requestExecutor.execute(
                describeAction("delete", path),
                () -> container
                        .getBlobClient(path)
                        .deleteIfExistsWithResponse(DeleteSnapshotsOptionType.INCLUDE, null, null, Context.NONE));
    }

    /** All block IDs of a blob must have the same length. */
    private static String createBlockId(UUID file, long offset) {
        return Base64.getEncoder()
                .encodeToString(
                        String.format(Locale.ROOT, "%s-%016x", file, offset).getBytes(US_ASCII));
    }

    @Override
    public PublishResult publish(StagedFile file) {
        List<String> blocks = MultipartUpload.getPartOffsets(file.size())
                .mapToObj(offset -> createBlockId(file.id(), offset))
                .toList();
        var commit = new BlockBlobCommitBlockListOptions(blocks)
                .setMetadata(Map.of(WRITER_ID_KEY, file.id().toString()))
                .setRequestConditions(new BlobRequestConditions().setIfNoneMatch("*"));
        BlockBlobClient blob = container.getBlobClient(file.path()).getBlockBlobClient();
        return requestExecutor.execute(
                describeAction("write", file.path()),
                () -> {
                    blob.commitBlockListWithResponse(commit, null, Context.NONE);
                    return PublishResult.DONE;
                },
                errorResponse -> errorResponse.hasCode("BlobAlreadyExists", "ConditionNotMet", "InvalidBlockList")
                                || isIncompatibleBlobError(errorResponse)
                        ? Optional.of(resolvePublishResult(file))
                        : Optional.empty());
    }

    private PublishResult resolvePublishResult(StagedFile file) {
        PublishResult result = readPublishResult(file);
        if (result != PublishResult.LOST) {
            return result;
        }
        // A worker that uses the Data Lake service may have staged the file, and must not be able to publish it later.
        delete(file.resolveWorkPath());
        return readPublishResult(file);
    }

    private PublishResult readPublishResult(StagedFile file) {
        return findProperties(file.path())
                .map(blob -> file.id().toString().equals(blob.getMetadata().get(WRITER_ID_KEY))
                        ? PublishResult.DONE
                        : PublishResult.PATH_TAKEN)
                .orElse(PublishResult.LOST);
    }

    String describeAction(String verb, String path) {
        return "%s '%s/%s'".formatted(verb, container.getBlobContainerName(), path);
    }
}
