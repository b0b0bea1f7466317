package dev.lakeferry.connector.delta.log;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.data.schema.Column;
import io.delta.kernel.internal.actions.Protocol;
import io.delta.kernel.internal.tablefeatures.TableFeature;
import io.delta.kernel.internal.tablefeatures.TableFeatures;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Limits the protocol that the readers of a table must support.
 *
 * @param maxReaderVersion null for no limit
 */
public record ReaderVersionPolicy(@Nullable Integer maxReaderVersion) {
    public static final ReaderVersionPolicy UNLIMITED = new ReaderVersionPolicy(null);

    private static final String FIELD = "spec.destination.delta.maxReaderVersion";
    private static final int COLUMN_MAPPING_VERSION = 2;

    private boolean allowsVersion(int readerVersion) {
        return maxReaderVersion == null || readerVersion <= maxReaderVersion;
    }

    boolean allowsTimestampNtz() {
        return allowsVersion(TableFeatures.TABLE_FEATURES_MIN_READER_VERSION);
    }

    /** Throws if the protocol of {@code table} exceeds the limit. */
    public void validateTable(DeltaTableMetadata table) {
        int version = table.getProtocol().getMinReaderVersion();
        if (!allowsVersion(version)) {
            throw table.getEngine()
                    .getLocation()
                    .createFailure(
                            ErrorCode.DELTA_FEATURE_UNSUPPORTED,
                            "requires reader version %d, but %s is %d. Load into a new table, or raise that limit"
                                    .formatted(version, FIELD, maxReaderVersion));
        }
    }

    /** Throws if storing the new or widened {@code column} would exceed the limit. */
    void validateColumn(TableLocation location, Column column) {
        if (!allowsVersion(COLUMN_MAPPING_VERSION) && DeltaTypes.needsColumnMapping(column)) {
            throw location.createFailure(
                    ErrorCode.DELTA_FEATURE_UNSUPPORTED,
                    ("needs column mapping for the column '%s', which %s %d does not allow. In spec.columns, rename the column "
                                    + "so that no name has a space or one of ,;{}()=, or declare a nested column as json")
                            .formatted(column.name(), FIELD, maxReaderVersion));
        }
        if (!allowsTimestampNtz() && DeltaTypes.hasNestedLocalTimestamp(column)) {
            throw location.createFailure(
                    ErrorCode.DELTA_FEATURE_UNSUPPORTED,
                    ("needs the feature timestampNtz for a timestamp within the column '%s', which %s %d does not allow. In "
                                    + "spec.columns, declare the column as json, or with timestamptz in place of timestamp")
                            .formatted(column.name(), FIELD, maxReaderVersion));
        }
    }

    /**
     * Returns the warning for a commit that changes the table's metadata from {@code previous} to {@code next}.
     *
     * @param previous empty for a new table
     */
    public Optional<String> findWarning(Optional<DeltaTableMetadata> previous, DeltaTableMetadata next) {
        String tableName = next.getEngine().getLocation().getName();
        if (maxReaderVersion != null) {
            Set<String> knownColumns = previous.map(DeltaTableMetadata::getLocalTimestampsStoredAsUtc)
                    .orElse(Set.of());
            List<String> newColumns = next.getLocalTimestampsStoredAsUtc().stream()
                    .filter(name -> !knownColumns.contains(name))
                    .sorted()
                    .toList();
            return newColumns.isEmpty()
                    ? Optional.empty()
                    : Optional.of(
                            ("the columns %s of %s have no time zone, and are stored as UTC because %s is %d. Spark shows the "
                                            + "source's values only if spark.sql.session.timeZone is UTC")
                                    .formatted(newColumns, tableName, FIELD, maxReaderVersion));
        }
        Protocol before = previous.map(DeltaTableMetadata::getProtocol).orElse(DeltaTableMetadata.BASE_PROTOCOL);
        Protocol after = next.getProtocol();
        if (after.getMinReaderVersion() == before.getMinReaderVersion()
                && before.getReaderFeatures().containsAll(after.getReaderFeatures())) {
            return Optional.empty();
        }
        return Optional.of(
                ("the Delta table %s now requires reader version %d with the features %s. Synapse serverless reads only version 1, "
                                + "and Fabric's SQL endpoint omits timestamp_ntz columns. For those readers, load into a new table with %s: 1")
                        .formatted(
                                tableName,
                                after.getMinReaderVersion(),
                                after.getImplicitlyAndExplicitlySupportedReaderWriterFeatures().stream()
                                        .map(TableFeature::featureName)
                                        .sorted()
                                        .toList(),
                                FIELD));
    }
}
