package dev.lakeferry.engine.schema;

import static dev.lakeferry.engine.AttemptResult.Completed.COMPLETED;
import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.api.sync.SyncSpec.OnBadRecord;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.engine.AttemptResult;
import dev.lakeferry.engine.AttemptResult.Restart;
import dev.lakeferry.engine.LoadContext;
import dev.lakeferry.engine.StepResult;
import dev.lakeferry.engine.StepResult.Aborted;
import dev.lakeferry.engine.StepResult.Success;
import dev.lakeferry.engine.convert.LocaleHintScanner;
import dev.lakeferry.engine.plan.LoadPlanner;
import dev.lakeferry.engine.plan.RejectedFileTracker;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.source.FileChangedException;
import dev.lakeferry.spi.source.Source;
import dev.lakeferry.spi.source.SourceItem;
import dev.lakeferry.spi.source.SplitSequence;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Scans items without loading them, to find the columns that a table lacks and infer types that preserve their values.
 */
public final class SchemaInferrer {
    /** A sample ends once it has both this many batches and this many rows. */
    public record ScanLimit(long batchCount, long rowCount) {
        public static final ScanLimit SAMPLE = new ScanLimit(16, 0);
        static final ScanLimit UNLIMITED = new ScanLimit(Long.MAX_VALUE, 0);
    }

    /** The first item that cannot be read. It and all later items are excluded from inference. */
    public record ItemFailure(SourceItem item, Failure failure) {}

    private final Source source;
    private final WorkerContext workerContext;
    private final TargetSchema targetSchema;
    private final ScanLimit scanLimit;
    private final Predicate<ItemFailure> skipPolicy;
    private final NewColumnCollector columns;
    private final RelatedColumns related;
    /**
     * Whether no table exists yet, so that files are compared with the first file, which may itself be the unrelated
     * one.
     */
    private final boolean usesFirstFileAsReference;

    private boolean needsTypicalColumns;
    private @Nullable ItemFailure itemFailure;
    private boolean foundBadFile;
    private long batchCount;
    private long rowCount;
    private boolean limitReached;
    private AttemptResult decimalMarkCheck = COMPLETED;

    private SchemaInferrer(
            Source source,
            WorkerContext workerContext,
            TargetSchema targetSchema,
            ScanLimit scanLimit,
            Predicate<ItemFailure> skipPolicy,
            NewColumnCollector columns,
            @Nullable List<String> typicalColumns) {
        this.related = new RelatedColumns(targetSchema, requireNonNullElse(typicalColumns, List.of()));
        this.usesFirstFileAsReference = typicalColumns == null && related.isEmpty();
        this.source = source;
        this.workerContext = workerContext;
        this.targetSchema = targetSchema;
        this.scanLimit = scanLimit;
        this.skipPolicy = skipPolicy;
        this.columns = columns;
    }

    /**
     * Infers the schema of {@code items}. Scans again if a bad file has affected the result, or if typed files have
     * incompatible types.
     *
     * @param skipPolicy decides whether to skip a bad file, which {@code items} must then no longer list
     */
    public static StepResult<SchemaInferrer> of(
            Source source,
            WorkerContext workerContext,
            Supplier<Iterator<List<SourceItem>>> items,
            TargetSchema targetSchema,
            ScanLimit scanLimit,
            Predicate<ItemFailure> skipPolicy) {
        Set<String> valueInferredColumns = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        ItemFailure itemFailure = null;
        List<String> typicalColumns = null;
        while (true) {
            SchemaInferrer inferrer = new SchemaInferrer(
                    source,
                    workerContext,
                    targetSchema,
                    itemFailure == null ? scanLimit : ScanLimit.UNLIMITED,
                    skipPolicy,
                    new NewColumnCollector(targetSchema, valueInferredColumns, new HashMap<>()),
                    typicalColumns);
            inferrer.itemFailure = itemFailure;
            inferrer.read(items.get());
            if (inferrer.decimalMarkCheck instanceof Restart restart) {
                return new Aborted<>(restart);
            }
            if (inferrer.needsTypicalColumns) {
                typicalColumns = inferrer.related.findTypicalColumns(source, items.get());
                continue;
            }
            itemFailure = inferrer.itemFailure;
            boolean includesBadFile = inferrer.foundBadFile && !inferrer.columns.isEmpty();
            if (!includesBadFile && !valueInferredColumns.addAll(inferrer.columns.getColumnsNeedingValues())) {
                return new Success<>(inferrer);
            }
        }
    }

    /** Reads all items once into {@code columns}, whose inferences other streams can share. */
    public static StepResult<SchemaInferrer> readOnce(
            Source source,
            WorkerContext workerContext,
            Iterator<List<SourceItem>> items,
            TargetSchema targetSchema,
            NewColumnCollector columns) {
        SchemaInferrer inferrer = new SchemaInferrer(
                source, workerContext, targetSchema, ScanLimit.UNLIMITED, _ -> false, columns, List.of());
        inferrer.read(items);
        return inferrer.decimalMarkCheck instanceof Restart restart ? new Aborted<>(restart) : new Success<>(inferrer);
    }

    /** Reads all items that {@code load} has pending, and reports to {@code badFiles} those that it cannot read. */
    public static StepResult<SchemaInferrer> ofPendingItems(
            LoadContext load, TableState target, RejectedFileTracker badFiles) {
        return of(
                load.source(),
                load.workerContext(),
                () -> new LoadPlanner(load, target).listPendingItems(),
                load.createTargetSchema(target),
                ScanLimit.UNLIMITED,
                badFile -> badFiles.rejectFile(badFile.item(), badFile.failure()));
    }

    private void read(Iterator<List<SourceItem>> pages) {
        while (pages.hasNext()) {
            List<SourceItem> page = pages.next();
            if (page.isEmpty()) {
                continue;
            }
            try (SplitSequence readers =
                    source.openItems(page, targetSchema.createReadOptions().withoutRawRecords())) {
                for (SourceItem item : page) {
                    if ((itemFailure != null && itemFailure.item.name().equals(item.name())) || !read(item, readers)) {
                        return;
                    }
                }
            }
        }
    }

    /** Scans {@code item}, and returns whether to continue with the next one. */
    private boolean read(SourceItem item, SplitSequence readers) {
        try {
            BatchReader reader = readers.openNextSplit();
            if (!reader.getSourceProperties().canSchemaGrow()) {
                related.addFile(reader);
            }
            observeItem(item, reader);
            if (decimalMarkCheck instanceof Restart) {
                return false;
            }
            if (reader.getSourceProperties().canSchemaGrow()) {
                related.addFile(reader);
            }
            return !limitReached;
        } catch (FileChangedException e) {
            // The load detects the same change and reports it.
            return true;
        } catch (Failure.BadData | Failure.Misconfigured e) {
            if (e.getErrorCode() == ErrorCode.UNRELATED_FILE && usesFirstFileAsReference) {
                needsTypicalColumns = true;
                return false;
            }
            foundBadFile = true;
            ItemFailure badFile = new ItemFailure(item, e);
            boolean shouldContinue = skipPolicy.test(badFile);
            itemFailure = shouldContinue ? itemFailure : badFile;
            return shouldContinue;
        }
    }

    private void observeItem(SourceItem item, BatchReader reader) {
        LocaleHintScanner hintScanner = new LocaleHintScanner(source, item, targetSchema);
        Map<Integer, NewColumnCollector.ObservedColumn> observedColumns = columns.registerColumns(reader);
        if (observedColumns.isEmpty() && !reader.getSourceProperties().canSchemaGrow()) {
            countBatch(0);
            return;
        }
        OnBadRecord onBadRecord = targetSchema.getPolicy().onBadRecord();
        if (scanLimit.equals(ScanLimit.UNLIMITED)
                && item.range() == null
                && new ParallelInferenceScan(
                                source,
                                targetSchema.createReadOptions().withoutRawRecords(),
                                reader.getSchema(),
                                new BatchObserver(observedColumns, hintScanner, onBadRecord),
                                workerContext)
                        .tryScan(item)) {
            decimalMarkCheck = hintScanner.checkDecimalMarks();
            return;
        }
        Batch batch = new Batch(reader.getSchema());
        while (!limitReached && reader.read(batch)) {
            new BatchObserver(observedColumns, hintScanner, onBadRecord).observeBatch(batch, reader);
            decimalMarkCheck = hintScanner.checkDecimalMarks();
            if (decimalMarkCheck instanceof Restart) {
                return;
            }
            countBatch(batch.getRowCount());
            if (!limitReached && !batch.getSchema().equals(reader.getSchema())) {
                observedColumns = columns.registerColumns(reader);
                batch = new Batch(reader.getSchema());
            }
        }
    }

    private void countBatch(int batchRows) {
        rowCount += batchRows;
        limitReached = ++batchCount > scanLimit.batchCount && rowCount >= scanLimit.rowCount;
    }

    public NewColumnCollector getColumnCollector() {
        return columns;
    }

    /** Returns whether the scan stopped at its limit, so that a later value can still invalidate an inferred type. */
    public boolean isPartial() {
        return limitReached;
    }

    public Optional<ItemFailure> getItemFailure() {
        return Optional.ofNullable(itemFailure);
    }
}
