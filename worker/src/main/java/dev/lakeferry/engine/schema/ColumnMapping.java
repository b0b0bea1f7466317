package dev.lakeferry.engine.schema;

import static dev.lakeferry.engine.AttemptResult.Completed.COMPLETED;

import dev.lakeferry.api.sync.SyncSpec.OnBadRecord;
import dev.lakeferry.api.sync.SyncSpec.OnFileChange;
import dev.lakeferry.api.sync.SyncSpec.OnSchemaChange;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.error.SourceLocation;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.engine.AttemptResult;
import dev.lakeferry.engine.AttemptResult.Restart;
import dev.lakeferry.engine.AttemptResult.SchemaMismatch;
import dev.lakeferry.engine.StepResult;
import dev.lakeferry.engine.StepResult.Aborted;
import dev.lakeferry.engine.StepResult.Success;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Maps the columns of a file to an output schema, in which the loaded columns precede Lakeferry's metadata columns. */
public final class ColumnMapping {
    /** A source column. Its index in the list of mapped columns is its index in the output schema. */
    public record MappedColumn(int sourceIndex, @Nullable DataType declaredType) {}

    private final String file;
    private final List<MappedColumn> mappedColumns = new ArrayList<>();
    private final List<Column> columns = new ArrayList<>();
    private final Map<String, String> sourceByColumn = new HashMap<>();
    private final List<Integer> collectedIndexes = new ArrayList<>();
    private final List<Integer> droppedIfEmptyIndexes = new ArrayList<>();
    private final Map<String, List<String>> omittedColumnsByReason = new TreeMap<>();
    private final Set<String> pathColumns = new HashSet<>();
    private int collectedIndex = -1;
    private int rescueIndex = -1;
    private int sourceFileIndex = -1;
    private Schema outputSchema = new Schema(List.of());

    private ColumnMapping(String file) {
        this.file = file;
    }

    /**
     * Maps the columns of {@code reader}. Is aborted if one must first be added to the table.
     *
     * @param scannedKeys further columns that the file is known to have, which are NULL until they first appear
     */
    public static StepResult<ColumnMapping> create(
            BatchReader reader, TargetSchema targetSchema, List<String> scannedKeys) {
        ColumnMapping mapping = new ColumnMapping(reader.getSourceProperties().file());
        AttemptResult result = mapping.mapSourceColumns(reader, targetSchema, scannedKeys)
                .andThen(() -> mapping.addOtherColumns(targetSchema, scannedKeys));
        return result instanceof Restart restart ? new Aborted<>(restart) : new Success<>(mapping);
    }

    private AttemptResult mapSourceColumns(BatchReader reader, TargetSchema targetSchema, List<String> scannedKeys) {
        List<String> names = targetSchema.resolveSourceNames(reader);
        Set<String> scannedKeySet = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        scannedKeySet.addAll(scannedKeys);
        for (int i = 0; i < names.size(); i++) {
            if (reader.getNameSource(i) == BatchReader.NameSource.DIRECTORY) {
                if (scannedKeySet.contains(names.get(i))) {
                    continue;
                }
                pathColumns.add(names.get(i));
            }
            if (mapColumn(i, names.get(i), reader.getSchema().getColumn(i), targetSchema) instanceof Restart restart) {
                return restart;
            }
        }
        for (int i = 0; i < names.size(); i++) {
            requireKeyLoaded(reader.getSchema().getColumn(i).name(), names.get(i), targetSchema);
        }
        return COMPLETED;
    }

    /** Adds the metadata columns, and those that must be written as NULL. */
    private AttemptResult addOtherColumns(TargetSchema targetSchema, List<String> scannedKeys) {
        for (Column column : targetSchema.getMetadataColumns()) {
            if (targetSchema.findByName(column.name()).isEmpty()) {
                return new SchemaMismatch(SourceLocation.of(file), "the table lacks the column " + column.name());
            }
        }
        collectedIndex =
                targetSchema.getColumnRules().getUndeclaredPolicy() == ColumnRules.UndeclaredColumnPolicy.COLLECT
                        ? addMetadataColumn(targetSchema, TargetSchema.COLLECTED_COLUMN_NAME, Scalar.JSON)
                        : -1;
        rescueIndex = targetSchema.getPolicy().onBadRecord() == OnBadRecord.RESCUE
                ? addMetadataColumn(targetSchema, targetSchema.getPolicy().rescueColumn(), Scalar.STRING)
                : -1;
        sourceFileIndex = targetSchema
                .findSourceFileColumn()
                .map(column -> addSourceFile(column, targetSchema, scannedKeys))
                .orElse(-1);
        scannedKeys.stream()
                .filter(targetSchema.getColumnRules()::isLoaded)
                .flatMap(name -> targetSchema.findBySourceName(name).stream())
                .forEach(column -> addAsNull(column, targetSchema));
        targetSchema
                .getMergeOptions()
                .ifPresent(merge -> Stream.concat(merge.key().stream(), Stream.ofNullable(merge.latestBy()))
                        .forEach(name -> addAsNull(targetSchema.findByName(name).orElseThrow(), targetSchema)));
        if (columns.isEmpty()) {
            // A row needs some column to be written, even if only later records of the file have values.
            targetSchema
                    .streamColumns()
                    .filter(column -> !targetSchema.isComputed(column))
                    .findFirst()
                    .ifPresent(columns::add);
        }
        outputSchema = new Schema(List.copyOf(columns));
        return COMPLETED;
    }

    /** A source that has the column itself, such as a table that Lakeferry has loaded, keeps its values. */
    private int addSourceFile(Column column, TargetSchema targetSchema, List<String> scannedKeys) {
        boolean isInSource = sourceByColumn.containsKey(column.name())
                || scannedKeys.stream()
                        .anyMatch(key -> targetSchema.getColumnRules().isLoaded(key)
                                && targetSchema.getTargetName(key).equalsIgnoreCase(column.name()));
        if (isInSource && targetSchema.getPolicy().onFileChange() == OnFileChange.REPLACE_ROWS) {
            throw new Failure.BadData(
                            ErrorCode.COLUMN_NAME_CONFLICT,
                            "has a source column %s, which conflicts with the metadata column that ReplaceRows requires. Rename it in spec.columns"
                                    .formatted(column.name()))
                    .withSubject(SourceLocation.of(file));
        }
        if (isInSource) {
            return -1;
        }
        pathColumns.add(column.name());
        addColumn(column, column.name());
        return columns.size() - 1;
    }

    private void addAsNull(Column column, TargetSchema targetSchema) {
        if (!sourceByColumn.containsKey(column.name()) && !targetSchema.isComputed(column)) {
            addColumn(column, column.name());
        }
    }

    private AttemptResult mapColumn(int index, String name, Column source, TargetSchema targetSchema) {
        ColumnRules rules = targetSchema.getColumnRules();
        if (!rules.isLoaded(name)) {
            if (rules.getUndeclaredPolicy() == ColumnRules.UndeclaredColumnPolicy.COLLECT) {
                collectedIndexes.add(index);
            }
            return COMPLETED;
        }
        Optional<Column> column = targetSchema.findBySourceName(name);
        if (column.filter(targetSchema::isComputed).isPresent()) {
            omitColumn(name, "the table computes them");
        } else if (column.isPresent()) {
            addColumn(column.get(), name);
            DataType declaredType = rules.resolveDeclaration(name).type();
            mappedColumns.add(new MappedColumn(index, column.get().type().equals(declaredType) ? null : declaredType));
        } else if (!rules.isDeclared(name) && targetSchema.omitsNewColumnsOf(file)) {
            omitColumn(name, "files.mergeSchema is false");
        } else if (targetSchema.getSchemaChangePolicy() == OnSchemaChange.DISCARD) {
            omitColumn(name, "onSchemaChange is Discard");
        } else if (source.holdsTokens() && rules.isDroppedIfEmpty(name)) {
            droppedIfEmptyIndexes.add(index);
        } else {
            return reportNewColumn(name, targetSchema);
        }
        return COMPLETED;
    }

    /**
     * Throws if a key column is not mapped. Rows would otherwise be merged by a case variant of it, or by another
     * column renamed to its name.
     */
    private void requireKeyLoaded(String nameInFile, String name, TargetSchema targetSchema) {
        if (targetSchema.isKeyInSource(nameInFile)
                && targetSchema
                        .getMergeOptions()
                        .filter(merge ->
                                merge.key().stream().map(sourceByColumn::get).noneMatch(name::equals))
                        .isPresent()) {
            throw MergeKey.createOmittedKeyFailure(nameInFile);
        }
    }

    private void omitColumn(String name, String reason) {
        omittedColumnsByReason.computeIfAbsent(reason, _ -> new ArrayList<>()).add(name);
    }

    /** Returns the restart that adds the column {@code name} to the table, or throws if the schema is frozen. */
    public SchemaMismatch reportNewColumn(String name, TargetSchema targetSchema) {
        if (targetSchema.getSchemaChangePolicy() == OnSchemaChange.FREEZE) {
            throw new Failure.BadData(
                            ErrorCode.SCHEMA_FROZEN,
                            "has the new column '%s', and onSchemaChange is Freeze. Add the column to the table, or set onSchemaChange to Evolve or Discard"
                                    .formatted(name))
                    .withSubject(SourceLocation.of(file));
        }
        return new SchemaMismatch(SourceLocation.of(file).withColumn(name), "the column is new");
    }

    private int addMetadataColumn(TargetSchema targetSchema, String name, DataType type) {
        Column column = targetSchema.findByName(name).orElseThrow();
        if (!column.type().equals(type) && column.type() != Scalar.STRING) {
            throw new Failure.Misconfigured(
                    ErrorCode.METADATA_COLUMN_TYPE_MISMATCH,
                    "the column '%s' is %s, but must be %s".formatted(column.name(), column.type(), type));
        }
        addColumn(column, "the metadata column " + name);
        return columns.size() - 1;
    }

    private void addColumn(Column column, String sourceName) {
        String conflictingSource = sourceByColumn.put(column.name(), sourceName);
        if (conflictingSource != null) {
            throw new Failure.BadData(
                            ErrorCode.COLUMN_NAME_CONFLICT,
                            "both '%s' and '%s' map to the column '%s'. Rename one in spec.columns"
                                    .formatted(conflictingSource, sourceName, column.name()))
                    .withLocation(SourceLocation.of(file));
        }
        columns.add(column);
    }

    public Schema getOutputSchema() {
        return outputSchema;
    }

    /** Returns the columns whose values come from the file's path because the file does not contain them. */
    public Set<String> getPathColumns() {
        return pathColumns;
    }

    public List<MappedColumn> getMappedColumns() {
        return mappedColumns;
    }

    public int[] getCollectedIndexes() {
        return collectedIndexes.stream().mapToInt(Integer::intValue).toArray();
    }

    public List<Integer> getDroppedIfEmptyIndexes() {
        return droppedIfEmptyIndexes;
    }

    /** Returns the names of the file's columns that are not loaded, grouped by reason. */
    public Map<String, List<String>> getOmittedColumns() {
        return omittedColumnsByReason;
    }

    /**
     * Returns the index of the column that collects undeclared columns. Like the other metadata column indexes, it is
     * -1 if the column is absent.
     */
    public int getCollectedIndex() {
        return collectedIndex;
    }

    public int getRescueIndex() {
        return rescueIndex;
    }

    public int getSourceFileIndex() {
        return sourceFileIndex;
    }
}
