package dev.lakeferry.engine;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.json.JsonWriter;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.TokenVector;
import dev.lakeferry.engine.AttemptResult.MissingHints;
import dev.lakeferry.engine.AttemptResult.Restart;
import dev.lakeferry.engine.StepResult.Aborted;
import dev.lakeferry.engine.StepResult.Success;
import dev.lakeferry.engine.convert.BatchConverter;
import dev.lakeferry.engine.convert.BatchConverterProvider;
import dev.lakeferry.engine.convert.LocaleHintScanner;
import dev.lakeferry.engine.report.OptionSuggestions;
import dev.lakeferry.engine.report.WarningCollector;
import dev.lakeferry.engine.schema.ColumnRules;
import dev.lakeferry.engine.schema.SchemaInferrer;
import dev.lakeferry.engine.schema.TargetSchema;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.spi.source.FileChangedException;
import dev.lakeferry.spi.source.LedgerLookup;
import dev.lakeferry.spi.source.ScanOptions;
import dev.lakeferry.spi.source.Source;
import dev.lakeferry.spi.source.SourceItem;
import dev.lakeferry.spi.source.SplitSequence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a source as a first load would, and writes nothing. */
public final class SourcePreview {
    /** A value in JSON form: the unquoted content of a string, or otherwise its JSON text. */
    public record Cell(String sourceBatch, boolean isString) {}

    private final Source source;
    private final WorkerContext workerContext;
    private final long rowLimit;
    private final Function<RetryHints, TargetSchema> emptySchemaFactory;
    private final TargetSchema targetSchema;
    private RetryHints retryHints = RetryHints.NONE;
    private final WarningCollector warnings = new WarningCollector();
    private final OptionSuggestions suggestions = new OptionSuggestions();

    /** Infers the types, from at least the given number of rows. */
    public SourcePreview(
            Source source, ColumnRules rules, List<String> primaryKey, long rowLimit, WorkerContext workerContext) {
        this.workerContext = workerContext;
        this.source = source;
        this.rowLimit = rowLimit;
        this.emptySchemaFactory =
                retryHints -> TargetSchema.ofPreview(LoadPolicy.createStrict(rules), primaryKey, retryHints);
        SchemaInferrer inferrer = inferSampleSchema();
        if (inferrer.getItemFailure().isPresent()) {
            throw inferrer.getItemFailure().orElseThrow().failure();
        }
        targetSchema = emptySchemaFactory
                .apply(retryHints)
                .withDerivedColumns(inferrer.getColumnCollector().resolveColumns());
        inferrer.getColumnCollector().reportWarnings(warnings);
        inferrer.getColumnCollector().getStringFallbacks().forEach(suggestions::add);
        if (inferrer.isPartial()
                && targetSchema.getAddedColumns().stream()
                        .anyMatch(column -> column.typeSource() == Column.TypeSource.PROVISIONAL)) {
            warnings.add("the types are inferred from the first rows only; a load, or --rows 0, scans all rows");
        }
    }

    private SchemaInferrer inferSampleSchema() {
        while (true) {
            switch (SchemaInferrer.of(
                    source,
                    workerContext,
                    this::enumerateItems,
                    emptySchemaFactory.apply(retryHints),
                    new SchemaInferrer.ScanLimit(SchemaInferrer.ScanLimit.SAMPLE.batchCount(), rowLimit),
                    _ -> false)) {
                case Success(SchemaInferrer inferrer) -> {
                    return inferrer;
                }
                case Aborted(Restart restart) -> addHints(restart);
            }
        }
    }

    /** The sample includes all rows that are shown, so they fit its schema unless they have changed. */
    private void addHints(Restart restart) {
        if (!(restart instanceof MissingHints(RetryHints hints))) {
            throw createChangedFailure();
        }
        retryHints = retryHints.merge(hints);
    }

    private static Failure createChangedFailure() {
        return new Failure.Transient(
                ErrorCode.FILE_CHANGED_DURING_READ, "the files changed during the preview. Run it again");
    }

    private Iterator<List<SourceItem>> enumerateItems() {
        return source.enumerateItems(LedgerLookup.EMPTY, new ScanOptions(false, false, warnings::add));
    }

    public Schema getSchema() {
        return new Schema(targetSchema.getAddedColumns());
    }

    /** Passes the first rows to {@code action}. Each row has one cell, or null, for each column of the schema. */
    public void forEachRow(Consumer<List<@Nullable Cell>> action) {
        long remainingRows = rowLimit;
        boolean matched = false;
        for (Iterator<List<SourceItem>> pages = enumerateItems(); remainingRows > 0 && pages.hasNext(); ) {
            List<SourceItem> page = pages.next();
            matched |= !page.isEmpty();
            try (SplitSequence readers = source.openItems(page, targetSchema.createReadOptions())) {
                for (int i = 0; remainingRows > 0 && i < page.size(); i++) {
                    remainingRows -= emitRows(page.get(i), readers.openNextSplit(), remainingRows, action);
                }
            } catch (FileChangedException e) {
                throw createChangedFailure();
            }
        }
        if (!matched) {
            source.findEmptyListingWarning().ifPresent(warnings::add);
        }
    }

    private long emitRows(
            SourceItem item, BatchReader reader, long remainingRows, Consumer<List<@Nullable Cell>> action) {
        suggestions.add(reader.getSourceProperties());
        BatchConverterProvider converters = createConverters(item, reader, targetSchema);
        long emittedRows = 0;
        while (emittedRows < remainingRows) {
            BatchConverter converter = getNextConverter(converters);
            Batch sourceBatch = new Batch(converter.getSourceSchema());
            if (!reader.read(sourceBatch)) {
                break;
            }
            Batch convertedBatch = new Batch(converter.getOutputSchema(), sourceBatch.getCapacity());
            while (converter.convert(sourceBatch, convertedBatch) instanceof Aborted(Restart restart)) {
                addHints(restart);
                if (emittedRows > 0) {
                    throw new Failure.BadData(
                                    ErrorCode.AMBIGUOUS_NUMBER,
                                    "has a decimal comma after rows that were shown with a decimal point. Set files.csv.decimalSeparator")
                            .withSubject(reader.getSourceProperties().getLocation());
                }
                converters = createConverters(
                        item,
                        reader,
                        emptySchemaFactory.apply(retryHints).withDerivedColumns(targetSchema.getAddedColumns()));
                converter = getNextConverter(converters);
            }
            int rowCount = (int) Math.min(convertedBatch.getRowCount(), remainingRows - emittedRows);
            emitRows(convertedBatch, rowCount, action);
            emittedRows += rowCount;
        }
        converters.summarizeRead().report(emittedRows, targetSchema, warnings);
        return emittedRows;
    }

    private BatchConverterProvider createConverters(SourceItem item, BatchReader reader, TargetSchema schema) {
        return new BatchConverterProvider(
                source, new LocaleHintScanner(source, item, schema), reader, schema, schema.getHints());
    }

    private static BatchConverter getNextConverter(BatchConverterProvider converters) {
        if (converters.prepareNextBatch() instanceof Restart) {
            throw createChangedFailure();
        }
        return converters.getConverter();
    }

    private void emitRows(Batch batch, int rowCount, Consumer<List<@Nullable Cell>> action) {
        JsonWriter json = new JsonWriter();
        Map<String, TokenVector> byName = new HashMap<>();
        for (int i = 0; i < batch.getSchema().size(); i++) {
            byName.put(
                    batch.getSchema().getColumn(i).name(),
                    json.toTokensInBulk(batch.getSchema().getColumn(i).type(), batch.getVector(i), rowCount));
        }
        for (int row = 0; row < rowCount; row++) {
            List<@Nullable Cell> cells = new ArrayList<>();
            for (Column column : targetSchema.getAddedColumns()) {
                TokenVector tokens = byName.get(column.name());
                cells.add(
                        tokens == null || tokens.isNull(row)
                                ? null
                                : new Cell(tokens.getString(row), tokens.isString(row)));
            }
            action.accept(cells);
        }
    }

    public List<String> getWarnings() {
        return warnings.toList();
    }

    public OptionSuggestions getSuggestions() {
        return suggestions;
    }
}
