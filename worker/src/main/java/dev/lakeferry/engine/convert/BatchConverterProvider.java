package dev.lakeferry.engine.convert;

import static dev.lakeferry.engine.AttemptResult.Completed.COMPLETED;
import static java.util.Objects.requireNonNull;

import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.engine.AttemptResult;
import dev.lakeferry.engine.schema.RelatedColumns;
import dev.lakeferry.engine.schema.StreamHints;
import dev.lakeferry.engine.schema.TargetSchema;
import dev.lakeferry.spi.source.Source;
import dev.lakeferry.spi.source.SourceItem;
import dev.lakeferry.spi.source.SplitSequence;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Provides the converter for each batch of one split, whose schema can gain columns while it is read. */
public final class BatchConverterProvider {
    private final BatchReader reader;
    private final LocaleHintScanner hintScanner;
    private final TargetSchema targetSchema;
    private final List<String> allKeys;
    private @Nullable BatchConverter converter;
    private boolean hasLateKey;

    private final StreamHints observedHints;

    /** The converters record in {@code observedHints} what the values show about their format. */
    public BatchConverterProvider(
            Source source,
            LocaleHintScanner hintScanner,
            BatchReader reader,
            TargetSchema targetSchema,
            StreamHints observedHints) {
        this.observedHints = observedHints;
        this.reader = reader;
        this.hintScanner = hintScanner;
        this.targetSchema = targetSchema;
        this.allKeys = targetSchema.scansKeys() && reader.getSourceProperties().canSchemaGrow()
                ? scanKeys(source, hintScanner.getItem())
                : List.of();
    }

    private List<String> scanKeys(Source source, SourceItem item) {
        try (SplitSequence readers = source.openItems(List.of(item), targetSchema.createReadOptions())) {
            BatchReader keyReader = readers.openNextSplit();
            for (Batch batch = new Batch(keyReader.getSchema()); keyReader.read(batch); ) {
                batch = batch.getSchema().equals(keyReader.getSchema()) ? batch : new Batch(keyReader.getSchema());
            }
            List<String> names = targetSchema.resolveSourceNames(keyReader);
            return IntStream.range(0, names.size())
                    .filter(i -> keyReader.getNameSource(i) != BatchReader.NameSource.DIRECTORY)
                    .mapToObj(names::get)
                    .toList();
        }
    }

    /** Adapts the converter to the columns that the reader has now. Call it before each batch is read. */
    public AttemptResult prepareNextBatch() {
        if (converter != null && converter.getSourceSchema().equals(reader.getSchema())) {
            return COMPLETED;
        }
        return BatchConverter.create(reader, hintScanner, targetSchema, allKeys, observedHints)
                .consumeValue(next -> {
                    hasLateKey |= converter != null && !targetSchema.scansKeys() && changesEarlierRows(converter, next);
                    converter = next;
                });
    }

    /** Returns the converter of the latest {@link #prepareNextBatch} that completed. */
    public BatchConverter getConverter() {
        return requireNonNull(converter);
    }

    /**
     * Returns whether a late key affects earlier rows. The file then needs a key scan, because how a record without that key is
     * stored must not depend on where the key first appears.
     */
    public boolean hasLateKey() {
        return hasLateKey;
    }

    private boolean changesEarlierRows(BatchConverter previous, BatchConverter current) {
        Set<String> written = Set.copyOf(previous.getOutputSchema().getColumnNames());
        return !current.getMapping()
                        .getPathColumns()
                        .containsAll(previous.getMapping().getPathColumns())
                || current.getOutputSchema().columns().stream()
                        .anyMatch(column ->
                                !written.contains(column.name()) && targetSchema.distinguishesAbsentFromNull(column));
    }

    /** Call it after the last batch. */
    public ReadSummary summarizeRead() {
        return new ReadSummary(
                reader.getSourceProperties().getLocation(),
                getConverter().getMapping(),
                RelatedColumns.getSourceNames(reader, targetSchema),
                new LinkedHashSet<>(reader.getWarnings()),
                reader.getSkippedRecordCounts());
    }
}
