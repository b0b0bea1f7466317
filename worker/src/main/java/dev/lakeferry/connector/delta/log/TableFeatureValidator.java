package dev.lakeferry.connector.delta.log;

import dev.lakeferry.common.error.ErrorCode;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.actions.Protocol;
import io.delta.kernel.internal.tablefeatures.TableFeature;
import io.delta.kernel.internal.tablefeatures.TableFeatures;
import io.delta.kernel.internal.util.SchemaIterable;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Rejects operations on a table that uses a feature which Lakeferry does not support, and names that feature. */
public final class TableFeatureValidator {
    /** Kernel accepts these features, but the data file writer must implement them. */
    private static final Pattern WRITER_IMPLEMENTED_FEATURES = Pattern.compile("iceberg.*|materializePartitionColumns");

    private final KernelEngine engine;
    private final Protocol protocol;
    private final Metadata metadata;

    TableFeatureValidator(KernelEngine engine, Protocol protocol, Metadata metadata) {
        this.engine = engine;
        this.protocol = protocol;
        this.metadata = metadata;
    }

    public void requireAppendSupported() {
        // Kernel parses the schema only now, and may not know one of its types.
        var _ = engine.callKernel(metadata::getSchema);
        rejectIf(
                protocol.getMinWriterVersion() > TableFeatures.TABLE_FEATURES_MIN_WRITER_VERSION,
                "writer version " + protocol.getMinWriterVersion(),
                "cannot write to it");
        Set<TableFeature> features = engine.callKernel(protocol::getImplicitlyAndExplicitlySupportedFeatures);
        for (TableFeature feature : features) {
            rejectIf(
                    !feature.hasKernelWriteSupport(metadata)
                            || WRITER_IMPLEMENTED_FEATURES
                                    .matcher(feature.featureName())
                                    .matches(),
                    feature.featureName(),
                    "cannot write to it");
        }
        rejectIf(
                hasField(field -> field.getMetadata().contains("CURRENT_DEFAULT")),
                "allowColumnDefaults",
                "cannot evaluate a column default");
        rejectIf(
                hasField(field -> field.getDataType() instanceof StringType text && !text.isUTF8BinaryCollated()),
                "collations",
                "cannot compare its text");
        rejectIf(hasField(DeltaTypes::hasNestedLengthLimit), "char or varchar within a nested type", "cannot check it");
        for (StructField field : metadata.getSchema().fields()) {
            if (isEnabled("delta.enableChangeDataFeed")
                    && field.getName().matches("(?i)_change_type|_commit_version|_commit_timestamp")) {
                throw engine.getLocation()
                        .createFailure(
                                ErrorCode.RESERVED_COLUMN_NAME,
                                "has a change data feed, which reserves the column name '%s'. Rename the column in spec.columns"
                                        .formatted(field.getName()));
            }
        }
        rejectIf(
                metadata.getConfiguration().containsKey("delta.setTransactionRetentionDuration"),
                "delta.setTransactionRetentionDuration",
                "would lose its progress when the transaction identifiers expire");
    }

    /**
     * Throws if {@code key} has a char(n) column. Readers pad such values on read, so files can store one value with
     * different lengths.
     */
    public void requireComparableKey(List<String> key) {
        rejectIf(
                key.stream().map(metadata.getSchema()::get).anyMatch(DeltaTypes::isPadded),
                "char(n) for a column of the key",
                "cannot compare keys for equality");
    }

    /** Throws if the table does not allow removing its data files. */
    public void requireDeleteSupported() {
        rejectIf(isEnabled("delta.appendOnly"), "appendOnly", "may not remove or change rows");
        rejectIf(isEnabled("delta.enableChangeDataFeed"), "changeDataFeed", "can only append to it");
    }

    /** Throws if the table does not allow copying rows into new data files. */
    public void requireRewriteSupported() {
        requireDeleteSupported();
        rejectIf(isEnabled("delta.enableRowTracking"), "rowTracking", "cannot keep the ids of rewritten rows");
    }

    /** Kernel's checkpoints drop statistics that are stored only as a struct, and the marks of clustered files. */
    boolean isCheckpointLossless() {
        return !"false".equalsIgnoreCase(metadata.getConfiguration().get("delta.checkpoint.writeStatsAsJson"))
                && !protocol.supportsFeature(TableFeatures.CLUSTERING_W_FEATURE);
    }

    private boolean isEnabled(String property) {
        return Boolean.parseBoolean(metadata.getConfiguration().get(property));
    }

    private boolean hasField(Predicate<StructField> predicate) {
        return new SchemaIterable(metadata.getSchema())
                .stream().anyMatch(element -> predicate.test(element.getField()));
    }

    private void rejectIf(boolean isUsed, String feature, String consequence) {
        if (isUsed) {
            throw engine.getLocation()
                    .createFailure(
                            ErrorCode.DELTA_FEATURE_UNSUPPORTED,
                            "uses %s, so Lakeferry %s. Disable that feature, or load into another table"
                                    .formatted(feature, consequence));
        }
    }
}
