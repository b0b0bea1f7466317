package dev.lakeferry.connector.delta.log;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Schema;
import io.delta.kernel.internal.actions.Format;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.actions.Protocol;
import io.delta.kernel.internal.tablefeatures.TableFeature;
import io.delta.kernel.internal.tablefeatures.TableFeatures;
import io.delta.kernel.internal.util.ColumnMapping;
import io.delta.kernel.internal.util.SchemaUtils;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** A table's protocol and metadata. Kernel's own builders add no column to a table without column mapping, so this does. */
public final class DeltaTableMetadata {
    /** The table property that lets Lakeferry raise the protocol for a new column. Its own tables have it. */
    private static final String UPGRADE_PROTOCOL_PROPERTY = "lakeferry.upgradeProtocol";

    static final Protocol BASE_PROTOCOL = new Protocol(1, 2);
    private static final Protocol WITH_COLUMN_MAPPING = new Protocol(2, 5);

    private final KernelEngine engine;
    private final Protocol protocol;
    private final Metadata metadata;

    DeltaTableMetadata(KernelEngine engine, Protocol protocol, Metadata metadata) {
        this.engine = engine;
        this.protocol = protocol;
        this.metadata = metadata;
    }

    static DeltaTableMetadata ofNewTable(
            KernelEngine engine,
            List<Column> columns,
            List<String> partitionBy,
            ReaderVersionPolicy readerPolicy,
            InstantSource clock) {
        DataType.Struct row = new Schema(columns).toStruct();
        List<String> partitions = partitionBy.stream()
                .map(name -> {
                    if (row.indexOf(name) < 0) {
                        throw new Failure.Misconfigured(
                                ErrorCode.COLUMN_NOT_FOUND,
                                "spec.destination.delta.partitionBy names '%s', but the columns are %s"
                                        .formatted(
                                                name,
                                                StringUtils.abbreviate(
                                                        new Schema(columns)
                                                                .getColumnNames()
                                                                .toString(),
                                                        400)));
                    }
                    return columns.get(row.indexOf(name)).name();
                })
                .toList();
        Metadata empty = new Metadata(
                UUID.randomUUID().toString(),
                Optional.empty(),
                Optional.empty(),
                new Format(),
                new StructType().toJson(),
                new StructType(),
                VectorUtils.buildArrayValue(partitions, StringType.STRING),
                Optional.of(clock.millis()),
                VectorUtils.stringStringMapValue(Map.of(UPGRADE_PROTOCOL_PROPERTY, "true")));
        return new DeltaTableMetadata(engine, BASE_PROTOCOL, empty).withSchemaChanges(columns, List.of(), readerPolicy);
    }

    Protocol getProtocol() {
        return protocol;
    }

    Metadata getMetadata() {
        return metadata;
    }

    KernelEngine getEngine() {
        return engine;
    }

    public String getTableId() {
        return metadata.getId();
    }

    public TableSchema getSchema() {
        return engine.callKernel(() -> TableSchema.of(metadata));
    }

    public List<String> getPartitionNames() {
        return VectorUtils.toJavaList(metadata.getPartitionColumns());
    }

    /** Returns the names of the columns that {@link DeltaTypes#isLocalTimestampStoredAsUtc} accepts. */
    Set<String> getLocalTimestampsStoredAsUtc() {
        return metadata.getSchema().fields().stream()
                .filter(DeltaTypes::isLocalTimestampStoredAsUtc)
                .map(StructField::getName)
                .collect(toSet());
    }

    public TableFeatureValidator getFeatureValidator() {
        return new TableFeatureValidator(engine, protocol, metadata);
    }

    public boolean isSameAs(DeltaTableMetadata other) {
        return protocol.equals(other.protocol) && metadata.equals(other.metadata);
    }

    /**
     * Returns this metadata with the {@code added} and {@code widened} columns, at the lowest protocol version that
     * supports them.
     */
    public DeltaTableMetadata withSchemaChanges(
            List<Column> added, List<Column> widened, ReaderVersionPolicy readerPolicy) {
        if (added.isEmpty() && widened.isEmpty()) {
            return this;
        }
        return engine.callKernel(() -> {
            List<Column> changed =
                    Stream.concat(added.stream(), widened.stream()).toList();
            changed.forEach(column -> readerPolicy.validateColumn(engine.getLocation(), column));
            boolean startsMapping =
                    !usesColumnMapping(metadata) && changed.stream().anyMatch(DeltaTypes::needsColumnMapping);
            Metadata next = withColumns(startsMapping ? enableColumnMapping() : metadata, added, widened, readerPolicy);
            SchemaUtils.validateSchema(next.getSchema(), usesColumnMapping(next), false, false);
            Protocol minimumProtocol = startsMapping && !protocol.supportsWriterFeatures()
                    ? protocol.merge(WITH_COLUMN_MAPPING)
                    : protocol;
            var upgrade = TableFeatures.autoUpgradeProtocolBasedOnMetadata(next, List.of(), minimumProtocol);
            if (startsMapping) {
                requireUpgradeAllowed(changed, "columnMapping", "'delta.columnMapping.mode' = 'name'");
            }
            upgrade.stream()
                    .flatMap(change -> change._2.stream().map(TableFeature::featureName))
                    .forEach(name ->
                            requireUpgradeAllowed(changed, name, "'delta.feature.%s' = 'supported'".formatted(name)));
            return new DeltaTableMetadata(
                    engine, upgrade.map(change -> change._1).orElse(minimumProtocol), next);
        });
    }

    private static boolean usesColumnMapping(Metadata table) {
        return ColumnMapping.isColumnMappingModeEnabled(ColumnMapping.getColumnMappingMode(table.getConfiguration()));
    }

    /** The stored columns keep the names that they have in the files. */
    private Metadata enableColumnMapping() {
        Metadata mapped = metadata.withMergedConfiguration(Map.of(ColumnMapping.COLUMN_MAPPING_MODE_KEY, "name"));
        return ColumnMapping.updateColumnMappingMetadataIfNeeded(mapped, false).orElse(mapped);
    }

    private static Metadata withColumns(
            Metadata table, List<Column> added, List<Column> widened, ReaderVersionPolicy readerPolicy) {
        Map<String, Column> widenedByName = widened.stream().collect(toMap(Column::name, column -> column));
        Stream<StructField> stored = table.getSchema().fields().stream()
                .map(field -> widenedByName.containsKey(field.getName())
                        ? DeltaTypes.widenField(field, widenedByName.get(field.getName()), readerPolicy)
                        : field);
        Metadata next = table.withNewSchema(new StructType(Stream.concat(
                        stored, added.stream().map(column -> DeltaTypes.toStructField(column, readerPolicy)))
                .toList()));
        // Assign physical names as for a new table, or the values of a dropped column with the same name would
        // reappear.
        return ColumnMapping.updateColumnMappingMetadataIfNeeded(next, true).orElse(next);
    }

    /** A higher protocol can lock out the table's other readers. */
    private void requireUpgradeAllowed(List<Column> columns, String feature, String property) {
        if (!Boolean.parseBoolean(metadata.getConfiguration().get(UPGRADE_PROTOCOL_PROPERTY))) {
            throw engine.getLocation()
                    .createFailure(
                            ErrorCode.DELTA_FEATURE_UNSUPPORTED,
                            ("needs the feature %s for one of the columns %s. If all its readers support that feature, set the table property %s. "
                                            + "Otherwise give the column another name or type in spec.columns")
                                    .formatted(
                                            feature,
                                            StringUtils.abbreviate(
                                                    new Schema(columns)
                                                            .getColumnNames()
                                                            .toString(),
                                                    200),
                                            property));
        }
    }
}
