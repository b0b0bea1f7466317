package dev.lakeferry.connector.delta.log;

import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.deletionvectors.DeletionVectorUtils;
import io.delta.kernel.internal.util.VectorUtils;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongPredicate;

/** An {@code add} action of the log: a Parquet data file with its optional deletion vector. */
public final class AddFileEntry {
    private final KernelEngine engine;
    private final String uri;
    private final long size;
    private final Map<String, String> partitionValues;
    private final Optional<DeletionVectorDescriptor> deletionVector;
    private final Optional<String> statistics;

    AddFileEntry(KernelEngine engine, AddFile action) {
        this.engine = engine;
        this.uri = action.getPath();
        this.size = action.getSize();
        this.partitionValues = VectorUtils.toJavaMap(action.getPartitionValues());
        this.deletionVector = action.getDeletionVector();
        this.statistics = action.getStatsJson();
    }

    private AddFileEntry(AddFileEntry file) {
        this.engine = file.engine;
        this.uri = file.uri;
        this.size = file.size;
        this.partitionValues = file.partitionValues;
        this.deletionVector = file.deletionVector;
        this.statistics = Optional.empty();
    }

    /** Returns a copy without the statistics, which take most of an instance's memory. */
    public AddFileEntry withoutStatistics() {
        return new AddFileEntry(this);
    }

    static String getIdOf(AddFile action) {
        return getId(action.getPath(), action.getDeletionVector());
    }

    private static String getId(String uri, Optional<DeletionVectorDescriptor> deletionVector) {
        return uri + deletionVector.map(vector -> "#" + vector.getUniqueId()).orElse("");
    }

    /** Returns an identifier of the file and its deletion vector, which changes when rows of the file are deleted. */
    public String getId() {
        return getId(uri, deletionVector);
    }

    /** Returns the path relative to the root of the store. */
    public String getPath() {
        return engine.getLocation().prefix() + toRelativePath(uri);
    }

    private String toRelativePath(String uriInLog) {
        return engine.getLocation().toRelativePath(engine.callKernel(() -> new URI(uriInLog)));
    }

    public long getSize() {
        return size;
    }

    /**
     * Returns the partition value for the physical name {@code column}, or empty for NULL. The protocol treats an empty
     * string as NULL.
     */
    public Optional<String> findPartitionValue(String column) {
        return Optional.ofNullable(partitionValues.get(column)).filter(value -> !value.isEmpty());
    }

    /** Returns the file statistics as JSON. */
    public Optional<String> getStatistics() {
        return statistics;
    }

    /** Returns the number of rows that the deletion vector marks. */
    public long getMarkedRowCount() {
        return deletionVector.map(DeletionVectorDescriptor::getCardinality).orElse(0L);
    }

    /** Fetches the deletion vector, as a predicate on zero-based row indexes. */
    public Optional<LongPredicate> loadDeletedRows() {
        return deletionVector.map(vector -> engine.callKernel(() ->
                DeletionVectorUtils.loadNewDvAndBitmap(engine, ObjectStoreFileIo.ROOT, relocateToRoot(vector))._2)
                ::contains);
    }

    /** Maps the absolute URI of a deletion vector's file to Kernel's view of the table. */
    private DeletionVectorDescriptor relocateToRoot(DeletionVectorDescriptor vector) throws URISyntaxException {
        if (!vector.getStorageType().equals(DeletionVectorDescriptor.PATH_DV_MARKER)) {
            return vector;
        }
        String encodedPath = new URI(null, null, "/" + toRelativePath(vector.getPathOrInlineDv()), null).getRawPath();
        return new DeletionVectorDescriptor(
                DeletionVectorDescriptor.PATH_DV_MARKER,
                ObjectStoreFileIo.ROOT + encodedPath,
                vector.getOffset(),
                vector.getSizeInBytes(),
                vector.getCardinality());
    }
}
