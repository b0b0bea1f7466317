package dev.lakeferry.data;

import dev.lakeferry.data.vector.Batch;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Specifies what to read from a file.
 *
 * @param columnFilter selects columns by name; a reader may also return others
 * @param targetColumnResolver maps a name to its target column, or to the empty string. Variants of a name that map to different
 *     target columns must stay separate.
 * @param retainsRawRecords whether batches retain the {@linkplain Batch#findRawRecord raw text} of their records
 */
public record ReadOptions(
        Predicate<String> columnFilter,
        UnaryOperator<String> targetColumnResolver,
        boolean retainsRawRecords,
        AllocationGate allocationGate) {
    public static final ReadOptions ALL_COLUMNS = of(_ -> true);

    public static ReadOptions of(Predicate<String> columnFilter) {
        return new ReadOptions(columnFilter, _ -> "", false, AllocationGate.OPEN);
    }

    public ReadOptions withoutRawRecords() {
        return new ReadOptions(columnFilter, targetColumnResolver, false, allocationGate);
    }

    public ReadOptions withAllocationGate(AllocationGate gate) {
        return new ReadOptions(columnFilter, targetColumnResolver, retainsRawRecords, gate);
    }
}
