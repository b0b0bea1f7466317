package dev.lakeferry.engine.convert;

import static dev.lakeferry.engine.AttemptResult.Completed.COMPLETED;
import static java.util.Objects.requireNonNull;

import dev.lakeferry.api.sync.SyncSpec.OnBadRecord;
import dev.lakeferry.common.Json;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.error.SourceLocation;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.convert.ColumnConverter;
import dev.lakeferry.data.convert.ConversionErrorHandler;
import dev.lakeferry.data.convert.TypeUnion;
import dev.lakeferry.data.json.JsonWriter;
import dev.lakeferry.data.parse.ParseResult;
import dev.lakeferry.data.parse.ValueFormat;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Constraint;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.TokenVector;
import dev.lakeferry.data.vector.Utf8;
import dev.lakeferry.data.vector.Vector;
import dev.lakeferry.engine.AttemptResult;
import dev.lakeferry.engine.AttemptResult.MissingHints;
import dev.lakeferry.engine.AttemptResult.Restart;
import dev.lakeferry.engine.AttemptResult.SchemaMismatch;
import dev.lakeferry.engine.RetryHints;
import dev.lakeferry.engine.StepResult;
import dev.lakeferry.engine.StepResult.Aborted;
import dev.lakeferry.engine.StepResult.Success;
import dev.lakeferry.engine.report.BadRecordSummary;
import dev.lakeferry.engine.schema.ColumnMapping;
import dev.lakeferry.engine.schema.StreamHints;
import dev.lakeferry.engine.schema.TargetSchema;
import dev.lakeferry.engine.schema.TypeWidening;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Converts the batches of one file and one source schema to the table's types. Thread-safe. */
public final class BatchConverter {
    private final SourceProperties sourceProperties;
    private final Schema sourceSchema;
    /** By the index of the column in {@link #sourceSchema}. */
    private final Map<Integer, ValueFormat> valueFormats = new HashMap<>();

    private final LocaleHintScanner hintScanner;
    private final TargetSchema targetSchema;
    private final ColumnMapping mapping;
    private final OnBadRecord onBadRecord;
    private final boolean provisional;

    /** The problems that the conversion of one batch has found so far. */
    private static final class Findings {
        private final RowErrorCollector rowErrors;
        private final Map<String, DataType> widerTypes = new HashMap<>();
        private @Nullable SchemaMismatch mismatch;

        Findings(RowErrorCollector rowErrors) {
            this.rowErrors = rowErrors;
        }
    }

    /** Is aborted if the file needs a column, or a wider type, that the table can still get. */
    static StepResult<BatchConverter> create(
            BatchReader reader,
            LocaleHintScanner hintScanner,
            TargetSchema targetSchema,
            List<String> scannedKeys,
            StreamHints observedHints) {
        return ColumnMapping.create(reader, targetSchema, scannedKeys).flatMap(mapping -> {
            BatchConverter converter = new BatchConverter(reader, hintScanner, targetSchema, mapping, observedHints);
            return converter.checkColumnTypes() instanceof Restart restart
                    ? new Aborted<>(restart)
                    : new Success<>(converter);
        });
    }

    private BatchConverter(
            BatchReader reader,
            LocaleHintScanner hintScanner,
            TargetSchema targetSchema,
            ColumnMapping mapping,
            StreamHints observedHints) {
        this.targetSchema = targetSchema;
        this.sourceProperties = reader.getSourceProperties();
        this.sourceSchema = reader.getSchema();

        this.hintScanner = hintScanner;
        this.mapping = mapping;
        this.onBadRecord = targetSchema.getPolicy().onBadRecord();
        this.provisional = targetSchema.isProvisional();
        for (int i = 0; i < mapping.getMappedColumns().size(); i++) {
            int sourceIndex = mapping.getMappedColumns().get(i).sourceIndex();
            valueFormats.put(
                    sourceIndex,
                    targetSchema.adaptValueFormat(
                            getOutputSchema().getColumn(i).name(), reader.getValueFormat(sourceIndex), observedHints));
        }
    }

    private AttemptResult checkColumnTypes() {
        for (int i = 0; i < mapping.getMappedColumns().size(); i++) {
            Column sourceColumn =
                    sourceSchema.getColumn(mapping.getMappedColumns().get(i).sourceIndex());
            Column column = getOutputSchema().getColumn(i);
            if (!sourceColumn.isTyped()) {
                continue;
            }
            if (provisional
                    && column.typeSource() == Column.TypeSource.PROVISIONAL
                    && isWider(sourceColumn.type(), column.type())) {
                return new SchemaMismatch(
                        SourceLocation.of(sourceProperties.file()).withColumn(sourceColumn.name()),
                        "the values have the type " + sourceColumn.type());
            }
            if (column.type() instanceof DataType.Nested
                    && targetSchema.getEvolution().isEvolving(column)) {
                Optional<DataType> widerType = targetSchema
                        .getEvolution()
                        .selectWiderType(column, List.of(TypeWidening.addFields(column.type(), sourceColumn.type())));
                if (widerType.isPresent()) {
                    return new MissingHints(RetryHints.ofWiderTypes(Map.of(column.name(), widerType.get())));
                }
            }
        }
        return COMPLETED;
    }

    private static boolean isWider(DataType sourceType, DataType targetType) {
        return TypeUnion.of(targetType, sourceType)
                .map(union -> !union.equals(targetType))
                .orElse(sourceType instanceof DataType.Nested);
    }

    public Schema getSourceSchema() {
        return sourceSchema;
    }

    public Schema getOutputSchema() {
        return mapping.getOutputSchema();
    }

    ColumnMapping getMapping() {
        return mapping;
    }

    /**
     * Converts {@code input} and fills {@code output} with the rows to write. Is aborted if a value needs another type
     * or another interpretation.
     *
     * @throws Failure.BadData if a record is invalid and the policy is to fail
     */
    public StepResult<BadRecordSummary> convert(Batch input, Batch output) {
        output.clear();
        output.setRowCount(input.getRowCount());
        Findings findings = new Findings(new RowErrorCollector(sourceProperties, input));
        checkDroppedColumns(input, findings);
        for (int i = 0; i < getOutputSchema().size() && findings.mismatch == null; i++) {
            if (i < mapping.getMappedColumns().size()) {
                convert(
                        input,
                        mapping.getMappedColumns().get(i),
                        getOutputSchema().getColumn(i),
                        output.getVector(i),
                        findings);
            } else if (i == mapping.getCollectedIndex()) {
                collectUndeclaredColumns(
                        input, getOutputSchema().getColumn(i), (BytesVector) output.getVector(i), findings);
            } else if (i == mapping.getSourceFileIndex()) {
                ((BytesVector) output.getVector(i))
                        .fillInBulk(hintScanner.getItem().ledgerName(), input.getRowCount());
            } else {
                IntStream.range(0, input.getRowCount()).forEach(output.getVector(i)::setNull);
            }
        }
        if (hintScanner.checkDecimalMarks() instanceof Restart restart) {
            return new Aborted<>(restart);
        }
        if (findings.mismatch != null) {
            return new Aborted<>(findings.mismatch);
        }
        if (!findings.widerTypes.isEmpty()) {
            return new Aborted<>(new MissingHints(RetryHints.ofWiderTypes(findings.widerTypes)));
        }
        return new Success<>(handleBadRecords(input, output, findings.rowErrors));
    }

    private BadRecordSummary handleBadRecords(Batch input, Batch output, RowErrorCollector rowErrors) {
        checkNotNullConstraints(output, rowErrors);
        BadRecordSummary badRecords = rowErrors.applyPolicy(onBadRecord);
        if (badRecords.rescuedCount() > 0) {
            rowErrors.getInvalidRows().stream()
                    .forEach(row -> ((BytesVector) output.getVector(mapping.getRescueIndex()))
                            .put(row, getRecordText(input, row)));
        }
        if (badRecords.rejectedCount() > 0) {
            output.removeRows(rowErrors.getRejectedRows(onBadRecord));
        }
        checkMetadataColumn(output, mapping.getRescueIndex(), "the text of a bad record");
        checkMetadataColumn(output, mapping.getSourceFileIndex(), "the file's name");
        return badRecords;
    }

    private void checkNotNullConstraints(Batch output, RowErrorCollector rowErrors) {
        for (int i = 0; i < getOutputSchema().size(); i++) {
            Column column = getOutputSchema().getColumn(i);
            for (Constraint constraint : column.constraints()) {
                if (!(constraint instanceof Constraint.NotNull)) {
                    continue;
                }
                Vector values = output.getVector(i);
                int rowCount = output.getRowCount();
                for (int row = constraint.findViolationInBulk(values, 0, rowCount);
                        row < rowCount;
                        row = constraint.findViolationInBulk(values, row + 1, rowCount)) {
                    rowErrors.addUnrescuable(row, column, ErrorCode.NULL_NOT_ALLOWED, constraint::getViolationMessage);
                }
            }
        }
    }

    private void checkDroppedColumns(Batch input, Findings findings) {
        for (int column : mapping.getDroppedIfEmptyIndexes()) {
            TokenVector tokens = (TokenVector) input.getVector(column);
            if (!IntStream.range(0, input.getRowCount()).allMatch(tokens::isNullOrEmptyContainer)) {
                findings.mismatch =
                        mapping.reportNewColumn(sourceSchema.getColumn(column).name(), targetSchema);
                return;
            }
        }
    }

    private void convert(
            Batch input, ColumnMapping.MappedColumn mappedColumn, Column column, Vector output, Findings findings) {
        Map<String, DataType> widerTypes = findings.widerTypes;
        Column sourceColumn = sourceSchema.getColumn(mappedColumn.sourceIndex());
        Vector values = input.getVector(mappedColumn.sourceIndex());
        if (provisional
                && column.typeSource() == Column.TypeSource.PROVISIONAL
                && column.type() == Scalar.STRING
                && values instanceof TokenVector tokens
                && hasNestedTokenInBulk(tokens, input.getRowCount())) {
            findings.mismatch = new SchemaMismatch(
                    SourceLocation.of(sourceProperties.file()).withColumn(sourceColumn.name()),
                    "the values are nested");
            return;
        }
        ColumnConverter converter = new ColumnConverter(
                requireNonNull(valueFormats.get(mappedColumn.sourceIndex())),
                hintScanner.getHintSupplier(sourceColumn.name()));
        boolean mayWiden = targetSchema.getEvolution().isEvolving(column);
        ConversionErrorHandler errorHandler = (row, error) -> {
            if (mayWiden && input.getRejectionReason(row) == null) {
                DataType type = widerTypes.getOrDefault(column.name(), column.type());
                List<DataType> candidates = type instanceof DataType.Nested
                        ? TypeWidening.findNestedTypes(type, sourceColumn)
                        : TypeWidening.findTypes(
                                type,
                                error.value(),
                                converter.getValueFormat(sourceColumn),
                                hintScanner.getHintSupplier(sourceColumn.name()));
                targetSchema
                        .getEvolution()
                        .selectWiderType(column, candidates)
                        .ifPresent(wider -> widerTypes.put(column.name(), wider));
            }
            handleConversionError(input, row, column, error, findings);
        };
        if (mayWiden
                && column.type() == Scalar.FLOAT32
                && !(sourceColumn.isTyped() && sourceColumn.type() == Scalar.FLOAT32)
                && TypeWidening.needsFloat64(converter, sourceColumn, values, input.getRowCount())) {
            widerTypes.put(column.name(), Scalar.FLOAT64);
        }
        if (mappedColumn.declaredType() != null) {
            new DeclaredTypeConverter(converter, mappedColumn.declaredType())
                    .convert(sourceColumn, values, column, output, input.getRowCount(), errorHandler);
        } else {
            converter.convert(sourceColumn, values, column, output, input.getRowCount(), errorHandler);
        }
        checkConstraints(input, column, output, findings);
    }

    private static boolean hasNestedTokenInBulk(TokenVector tokens, int rowCount) {
        for (int row = 0; row < rowCount; row++) {
            if (tokens.isNested(row)) {
                return true;
            }
        }
        return false;
    }

    private void handleConversionError(
            Batch input, int row, Column column, ConversionErrorHandler.ConversionError error, Findings findings) {
        if (findings.mismatch != null) {
            return;
        }
        ParseResult parseResult = error.result();
        Supplier<String> problem = () -> RowErrorCollector.quoteValue(error.value()) + " "
                + parseResult.formatMessage(error.type(), sourceProperties.format());
        if (column.typeSource() == Column.TypeSource.PROVISIONAL
                && parseResult.isResolvedByAnotherType()
                && input.getRejectionReason(row) == null) {
            findings.mismatch = new SchemaMismatch(
                    sourceProperties.getLocation(input.getSourcePosition(row)).withColumn(column.name()),
                    problem.get());
            return;
        }
        findings.rowErrors.add(
                row,
                column,
                parseResult.getErrorCode(),
                () -> problem.get()
                        + (parseResult.isAmbiguous() || !parseResult.isResolvedByAnotherType()
                                ? ""
                                : (parseResult
                                                        .formatMessage(error.type(), sourceProperties.format())
                                                        .contains(". ")
                                                ? ". Otherwise correct"
                                                : ". Correct")
                                        + " the source, or change the column's type"));
    }

    private void collectUndeclaredColumns(Batch input, Column column, BytesVector output, Findings findings) {
        JsonWriter json = new JsonWriter();
        int[] collected = mapping.getCollectedIndexes();
        for (int row = 0; row < input.getRowCount(); row++) {
            json.putObject(input, collected, row, output);
            if (Utf8.findFirstInvalidByte(output.getBytes(), output.getStart(row), output.getEnd(row)) >= 0) {
                output.setNull(row);
                findings.rowErrors.add(
                        row,
                        column,
                        ErrorCode.INVALID_TEXT_ENCODING,
                        () -> "an undeclared column has text that is not valid UTF-8");
            }
        }
        checkConstraints(input, column, output, findings);
    }

    private void checkConstraints(Batch input, Column column, Vector values, Findings findings) {
        for (Constraint constraint : column.constraints()) {
            if (constraint instanceof Constraint.NotNull) {
                continue;
            }
            int rowCount = input.getRowCount();
            for (int row = constraint.findViolationInBulk(values, 0, rowCount);
                    row < rowCount;
                    row = constraint.findViolationInBulk(values, row + 1, rowCount)) {
                String problem = RowErrorCollector.quoteValue(JsonWriter.formatValue(column.type(), values, row)) + " "
                        + constraint.getViolationMessage();
                if (!(constraint instanceof Constraint.AllBlank)) {
                    findings.rowErrors.add(row, column, ErrorCode.COLUMN_CONSTRAINT_VIOLATED, () -> problem);
                    values.setNull(row);
                } else if (input.getRejectionReason(row) == null) {
                    findings.mismatch = new SchemaMismatch(
                            sourceProperties
                                    .getLocation(input.getSourcePosition(row))
                                    .withColumn(column.name()),
                            problem);
                    return;
                }
            }
        }
    }

    /**
     * Returns the source text of a record, or JSON for a binary format. NUL is escaped because databases reject it in
     * text.
     */
    private static String getRecordText(Batch input, int row) {
        return input.findRawRecord(row)
                .orElseGet(() -> {
                    BytesVector text = new BytesVector(row + 1);
                    new JsonWriter()
                            .putObject(
                                    input,
                                    IntStream.range(0, input.getSchema().size()).toArray(),
                                    row,
                                    text);
                    String problem = input.getRejectionReason(row);
                    // A value that the reader rejected appears only in the reader's error message.
                    return problem == null
                            ? text.getString(row)
                            : "{\"record\":%s,\"problem\":%s}".formatted(text.getString(row), Json.write(problem));
                })
                .replace("\0", "\\u0000");
    }

    private void checkMetadataColumn(Batch output, int index, String description) {
        for (Constraint constraint : index < 0
                ? List.<Constraint>of()
                : getOutputSchema().getColumn(index).constraints()) {
            Vector values = output.getVector(index);
            // The file's name is the same in every row.
            int rowCount =
                    index == mapping.getSourceFileIndex() ? Math.min(output.getRowCount(), 1) : output.getRowCount();
            if (IntStream.range(0, rowCount).anyMatch(row -> !values.isNull(row) && !constraint.allows(values, row))) {
                throw new Failure.BadData(
                                ErrorCode.COLUMN_CONSTRAINT_VIOLATED,
                                description + " " + constraint.getViolationMessage())
                        .withLocation(sourceProperties
                                .getLocation()
                                .withColumn(getOutputSchema().getColumn(index).name()));
            }
        }
    }
}
