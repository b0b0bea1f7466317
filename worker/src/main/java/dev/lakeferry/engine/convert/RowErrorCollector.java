package dev.lakeferry.engine.convert;

import dev.lakeferry.api.sync.SyncSpec.OnBadRecord;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.error.SourceLocation;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.engine.report.BadRecordSummary;
import java.util.BitSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Collects the row errors of one batch and applies {@code onBadRecord} to them. */
public final class RowErrorCollector {
    private final SourceProperties sourceProperties;
    private final Batch batch;
    private final BitSet invalidRows = new BitSet();
    private final BitSet unrescuableRows = new BitSet();

    /** The first error of each of the first few invalid rows. */
    private final NavigableMap<Integer, RowError> firstErrors = new TreeMap<>();

    /** An error whose {@code problem} is formatted only if it is reported. */
    private record RowError(int row, @Nullable Column column, ErrorCode errorCode, Supplier<String> problem) {}

    /** Starts with the records that the reader has rejected. */
    public RowErrorCollector(SourceProperties sourceProperties, Batch batch) {
        this.sourceProperties = sourceProperties;
        this.batch = batch;
        for (int row = 0; batch.hasRejectedRows() && row < batch.getRowCount(); row++) {
            String problem = batch.getRejectionReason(row);
            if (problem != null) {
                add(new RowError(row, null, ErrorCode.MALFORMED_RECORD, () -> StringUtils.abbreviate(problem, 500)));
            }
        }
    }

    public static String quoteValue(String value) {
        return "'" + StringUtils.abbreviate(value, 63).replaceAll("\\p{Cc}", "?") + "'";
    }

    void add(int row, Column column, ErrorCode errorCode, Supplier<String> problem) {
        add(new RowError(row, column, errorCode, problem));
    }

    /** Records an error for a row that cannot be stored even with its invalid fields set to NULL. */
    void addUnrescuable(int row, Column column, ErrorCode errorCode, Supplier<String> problem) {
        add(row, column, errorCode, problem);
        unrescuableRows.set(row);
    }

    BitSet getRejectedRows(OnBadRecord policy) {
        return policy == OnBadRecord.RESCUE ? unrescuableRows : invalidRows;
    }

    private void add(RowError error) {
        invalidRows.set(error.row());
        firstErrors.putIfAbsent(error.row(), error);
        if (firstErrors.size() > BadRecordSummary.MAX_EXAMPLES) {
            firstErrors.pollLastEntry();
        }
    }

    private SourceLocation getLocation(RowError error) {
        SourceLocation location = sourceProperties.getLocation(batch.getSourcePosition(error.row()));
        return error.column() == null
                ? location
                : location.withColumn(error.column().name());
    }

    private Failure createFailure(RowError error) {
        return new Failure.BadData(error.errorCode(), error.problem().get()).withLocation(getLocation(error));
    }

    public BitSet getInvalidRows() {
        return invalidRows;
    }

    /**
     * Returns the counts of rejected and rescued rows. If {@code policy} is to fail, throws for the first invalid row.
     */
    public BadRecordSummary applyPolicy(OnBadRecord policy) {
        if (invalidRows.isEmpty()) {
            return BadRecordSummary.NONE;
        }
        List<Failure> examples =
                firstErrors.values().stream().map(this::createFailure).toList();
        return switch (policy) {
            case FAIL -> throw examples.getFirst();
            case SKIP -> new BadRecordSummary(invalidRows.cardinality(), 0, examples);
            case RESCUE ->
                new BadRecordSummary(
                        unrescuableRows.cardinality(),
                        invalidRows.cardinality() - unrescuableRows.cardinality(),
                        examples);
        };
    }
}
