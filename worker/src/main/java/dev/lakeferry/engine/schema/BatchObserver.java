package dev.lakeferry.engine.schema;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.api.sync.SyncSpec.OnBadRecord;
import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.engine.convert.LocaleHintScanner;
import dev.lakeferry.engine.convert.RowErrorCollector;
import dev.lakeferry.engine.schema.NewColumnCollector.ObservedColumn;
import java.util.HashMap;
import java.util.Map;

/** Passes the batches of one file to the type inferences of its columns. */
record BatchObserver(Map<Integer, ObservedColumn> columns, LocaleHintScanner hintScanner, OnBadRecord onBadRecord) {
    /** Throws if {@code batch} has a bad record and the policy is to fail. */
    void observeBatch(Batch batch, BatchReader reader) {
        RowErrorCollector rowErrors = new RowErrorCollector(reader.getSourceProperties(), batch);
        var _ = rowErrors.applyPolicy(onBadRecord);
        rowErrors.getInvalidRows().stream().forEach(batch::setNull);
        columns.forEach((index, column) -> column.inference()
                .observe(
                        batch,
                        index,
                        reader,
                        hintScanner.getHintSupplier(
                                batch.getSchema().getColumn(index).name()),
                        column.valueFormat()));
    }

    /** Returns an observer for another thread, which starts with the conclusions so far and leaves this one unchanged. */
    BatchObserver fork() {
        Map<Integer, ObservedColumn> forks = new HashMap<>();
        columns.forEach((index, column) -> forks.put(
                index,
                new ObservedColumn(
                        column.inference().fork(),
                        column.valueFormat()
                                .withHints(column.valueFormat().hints().createEmptyCopy()))));
        return new BatchObserver(forks, hintScanner, onBadRecord);
    }

    /** Adds the observations of {@code fork}. Returns false, and adds nothing, if they rule out a type that is still possible here. */
    boolean tryMerge(BatchObserver fork) {
        if (!columns.entrySet().stream()
                .allMatch(column -> column.getValue()
                        .inference()
                        .canMerge(fork.getColumn(column.getKey()).inference()))) {
            return false;
        }
        columns.forEach((index, column) -> {
            column.inference().merge(fork.getColumn(index).inference());
            column.valueFormat()
                    .hints()
                    .addObservations(fork.getColumn(index).valueFormat().hints());
        });
        return true;
    }

    private ObservedColumn getColumn(int index) {
        return requireNonNull(columns.get(index));
    }
}
