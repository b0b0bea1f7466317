package dev.lakeferry.engine.schema;

import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.api.sync.SyncSpec.OnSchemaChange;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.SchemaLimits;
import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.convert.ColumnInference;
import dev.lakeferry.data.parse.TypeInference;
import dev.lakeferry.data.parse.ValueFormat;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.engine.convert.RowErrorCollector;
import dev.lakeferry.engine.report.WarningCollector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns whose types are to be inferred, in source order: those that the table lacks, and some stored ones. */
public final class NewColumnCollector {
    private record NewColumn(
            String name,
            String sourceName,
            @Nullable DataType declaredType,
            ColumnInference inference,
            @Nullable FileFormat format) {}

    /**
     * A source column whose values {@code inference} must observe, and the format with which the load will parse them.
     */
    record ObservedColumn(ColumnInference inference, ValueFormat valueFormat) {}

    /** A column that is text only because of a few values. */
    public record StringFallback(
            String column,
            TypeInference.RejectedCandidate rejectedCandidate,
            @Nullable FileFormat format) {}

    private final TargetSchema targetSchema;
    private final ColumnRules rules;
    private final Set<String> valueInferredColumns;
    private final Map<String, ColumnInference> inferences;
    private final List<NewColumn> columns = new ArrayList<>();
    private final Map<String, NewColumn> columnsByName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final NavigableMap<String, String> sourceNames = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private @Nullable String firstFile;

    /**
     * Starts with no columns.
     *
     * @param valueInferredColumns the names of the columns that get their types from their values, even in typed files
     * @param inferences by column name; streams that load one table in one transaction share this map
     */
    public NewColumnCollector(
            TargetSchema targetSchema, Set<String> valueInferredColumns, Map<String, ColumnInference> inferences) {
        this.inferences = inferences;
        this.targetSchema = targetSchema;
        this.rules = targetSchema.getColumnRules();
        this.valueInferredColumns = valueInferredColumns;
    }

    /** Registers the columns of {@code reader}. Returns those whose values must be observed, by column index. */
    Map<Integer, ObservedColumn> registerColumns(BatchReader reader) {
        List<String> names = targetSchema.resolveSourceNames(reader, sourceNames);
        String file = reader.getSourceProperties().file();
        firstFile = firstFile == null && !names.isEmpty() ? file : firstFile;
        boolean omitsNewColumns = rules.getUndeclaredPolicy() == ColumnRules.UndeclaredColumnPolicy.LOAD_FIRST
                && !(targetSchema.isEmpty() && file.equals(firstFile));
        Map<Integer, ObservedColumn> observedColumns = new HashMap<>();
        for (int i = 0; i < names.size(); i++) {
            String sourceName = names.get(i);
            Optional<Column> stored = targetSchema.findBySourceName(sourceName);
            String name = stored.map(Column::name).orElseGet(() -> targetSchema.getTargetName(sourceName));
            boolean needsType = stored.isPresent()
                    ? targetSchema.isInferredAgain(stored.get())
                    : targetSchema.getSchemaChangePolicy() == OnSchemaChange.EVOLVE
                            && (!omitsNewColumns || rules.isDeclared(sourceName) || columnsByName.containsKey(name));
            if (!needsType || !rules.isLoaded(sourceName)) {
                continue;
            }
            NewColumn column =
                    columnsByName.computeIfAbsent(name, _ -> addColumn(sourceName, reader.getSourceProperties()));
            if (column.declaredType == null
                    && column.inference.registerColumn(reader.getSchema().getColumn(i), reader.getNameSource(i))) {
                observedColumns.put(
                        i,
                        new ObservedColumn(
                                column.inference, targetSchema.adaptValueFormat(name, reader.getValueFormat(i))));
            }
        }
        return observedColumns;
    }

    private NewColumn addColumn(String sourceName, SourceProperties sourceProperties) {
        if (columns.size() == SchemaLimits.MAX_COLUMNS) {
            throw new Failure.BadData(
                            ErrorCode.FORMAT_LIMIT_EXCEEDED,
                            "including this file, the files have more than 10,000 different columns in total, which is the limit")
                    .withLocation(sourceProperties.getLocation());
        }
        columns.add(createColumn(sourceName, sourceProperties.format()));
        sourceNames.put(sourceName, sourceName);
        return columns.getLast();
    }

    private NewColumn createColumn(String sourceName, @Nullable FileFormat format) {
        String name = targetSchema
                .findBySourceName(sourceName)
                .map(Column::name)
                .orElseGet(() -> targetSchema.getTargetName(sourceName));
        ColumnInference.InferenceMode mode = valueInferredColumns.contains(name)
                ? ColumnInference.InferenceMode.VALUES
                : ColumnInference.InferenceMode.TYPES;
        return new NewColumn(
                name,
                sourceName,
                rules.resolveDeclaration(sourceName).type(),
                inferences.computeIfAbsent(name, _ -> new ColumnInference(rules.getTypePreference(), mode)),
                format);
    }

    boolean isEmpty() {
        return firstFile == null;
    }

    /** Returns the name of the first file that has any columns. */
    public Optional<String> getFirstFile() {
        return Optional.ofNullable(firstFile);
    }

    public List<String> getColumnsNeedingValues() {
        return columns.stream()
                .filter(column -> column.inference.needsValues())
                .map(NewColumn::name)
                .toList();
    }

    /**
     * Returns the columns of the files, then the declared columns that no file has, and then the required metadata
     * columns.
     */
    public List<Column> resolveColumns() {
        Stream<NewColumn> kept = columns.stream()
                .filter(column ->
                        targetSchema.findBySourceName(column.sourceName).isPresent()
                                ? column.declaredType != null || column.inference.hasEvidence()
                                : !(rules.isDroppedIfEmpty(column.sourceName)
                                        && column.inference.hasOnlyEmptyTokens()));
        Stream<NewColumn> absent = findMissingDeclaredColumns().map(sourceName -> createColumn(sourceName, null));
        Stream<Column> own = targetSchema.getMetadataColumns().stream()
                .filter(column ->
                        targetSchema.findByName(column.name()).isEmpty() && !columnsByName.containsKey(column.name()));
        Stream<Column> dataColumns = Stream.concat(kept, absent)
                .map(column -> column.declaredType != null
                        ? Column.of(column.name, column.declaredType)
                        : column.inference.createColumn(column.name));
        return Stream.concat(dataColumns, own).toList();
    }

    private Stream<String> findMissingDeclaredColumns() {
        return rules.getDeclaredColumns().stream()
                .map(ColumnRules.DeclaredColumn::sourceName)
                .filter(name -> !isEmpty()
                        && targetSchema.getSchemaChangePolicy() == OnSchemaChange.EVOLVE
                        && targetSchema.findBySourceName(name).isEmpty()
                        && !columnsByName.containsKey(targetSchema.getTargetName(name))
                        && targetSchema.getMetadataColumns().stream()
                                .noneMatch(own -> own.name().equalsIgnoreCase(targetSchema.getTargetName(name))));
    }

    public List<StringFallback> getStringFallbacks() {
        return columns.stream()
                .flatMap(column -> column
                        .inference
                        .findRejectedCandidate()
                        .map(rejectedCandidate -> new StringFallback(column.name, rejectedCandidate, column.format))
                        .stream())
                .toList();
    }

    public void reportWarnings(WarningCollector warnings) {
        for (StringFallback fallback : getStringFallbacks()) {
            TypeInference.RejectedCandidate rejectedCandidate = fallback.rejectedCandidate;
            warnings.add("the column '%s' is text, because %s in %s, %s"
                    .formatted(
                            fallback.column,
                            RowErrorCollector.quoteValue(rejectedCandidate.value()),
                            rejectedCandidate.location(),
                            rejectedCandidate.result().formatMessage(rejectedCandidate.type(), fallback.format)));
        }
        findMissingDeclaredColumns()
                .forEach(name -> warnings.add("the source lacks the declared column '%s'".formatted(name)));
    }
}
