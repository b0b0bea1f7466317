package dev.lakeferry.engine.convert;

import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.parse.LocaleHints;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.engine.AttemptResult;
import dev.lakeferry.engine.AttemptResult.MissingHints;
import dev.lakeferry.engine.RetryHints;
import dev.lakeferry.engine.schema.TargetSchema;
import dev.lakeferry.spi.source.Source;
import dev.lakeferry.spi.source.SourceItem;
import dev.lakeferry.spi.source.SplitSequence;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Scans a file a second time, on the first ambiguous value, for other values that resolve the ambiguity. Scanning the
 * whole file makes the result independent of batch boundaries.
 *
 * <p>{@code 1.234} is common and triggers no scan. If a scan for another value finds a decimal comma, the attempt must
 * restart, and the next one verifies each ambiguous decimal point.
 */
public final class LocaleHintScanner {
    private final Source source;
    private final SourceItem item;
    private final ReadOptions readOptions;

    private final Object scanLock = new Object();
    private final TargetSchema targetSchema;
    private volatile boolean contradictsAssumedPoint;
    private volatile @Nullable Map<String, LocaleHints> hintsByColumn;

    public LocaleHintScanner(Source source, SourceItem item, TargetSchema targetSchema) {
        this.readOptions = targetSchema.createReadOptions().withoutRawRecords();
        this.targetSchema = targetSchema;
        this.source = source;
        this.item = item.withoutCheckpoint();
    }

    SourceItem getItem() {
        return item;
    }

    public Supplier<LocaleHints> getHintSupplier(String column) {
        return () -> getHintsByColumn().getOrDefault(column, new LocaleHints());
    }

    /** Returns a restart if a decimal point was assumed, and this file or another one has since shown a decimal comma. */
    public AttemptResult checkDecimalMarks() {
        return contradictsAssumedPoint && !targetSchema.verifiesDecimalPoint()
                ? new MissingHints(RetryHints.ofScan(RetryHints.Scan.DECIMAL_MARK))
                : targetSchema.checkDecimalMarks();
    }

    private Map<String, LocaleHints> getHintsByColumn() {
        Map<String, LocaleHints> cached = hintsByColumn;
        if (cached != null) {
            return cached;
        }
        synchronized (scanLock) {
            Map<String, LocaleHints> scanned = hintsByColumn;
            if (scanned == null) {
                scanned = scanItem();
                hintsByColumn = scanned;
            }
            return scanned;
        }
    }

    private Map<String, LocaleHints> scanItem() {
        try (SplitSequence readers = source.openItems(List.of(item), readOptions)) {
            BatchReader reader = readers.openNextSplit();
            Map<String, LocaleHints> hints = new HashMap<>();
            Set<LocaleHints> fileColumns = new HashSet<>();
            for (Batch batch = new Batch(reader.getSchema());
                    reader.read(batch);
                    batch = batch.getSchema().equals(reader.getSchema()) ? batch : new Batch(reader.getSchema())) {
                new RowErrorCollector(reader.getSourceProperties(), batch)
                        .getInvalidRows().stream().forEach(batch::setNull);
                for (int i = 0; i < batch.getSchema().size(); i++) {
                    if (batch.getVector(i) instanceof BytesVector text) {
                        LocaleHints column = hints.computeIfAbsent(
                                batch.getSchema().getColumn(i).name(), _ -> new LocaleHints());
                        column.observe(text, batch.getRowCount(), reader.getValueFormat(i));
                        if (reader.getNameSource(i) != BatchReader.NameSource.DIRECTORY) {
                            fileColumns.add(column);
                        }
                    }
                }
            }
            LocaleHints.shareAcrossFile(fileColumns);
            contradictsAssumedPoint = fileColumns.stream().anyMatch(LocaleHints::contradictsAssumedPoint);
            return hints;
        }
    }
}
