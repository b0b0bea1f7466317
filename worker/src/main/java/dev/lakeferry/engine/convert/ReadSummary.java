package dev.lakeferry.engine.convert;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.error.SourceLocation;
import dev.lakeferry.data.SkippedRecordKind;
import dev.lakeferry.engine.report.WarningCollector;
import dev.lakeferry.engine.schema.ColumnMapping;
import dev.lakeferry.engine.schema.RelatedColumns;
import dev.lakeferry.engine.schema.TargetSchema;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/**
 * What a reader reports after its last batch. It does not refer to the reader, whose buffers can be very large.
 *
 * @param comparedNames the names by which {@link RelatedColumns} compares the item with the table
 */
public record ReadSummary(
        SourceLocation location,
        ColumnMapping mapping,
        List<String> comparedNames,
        Set<String> warnings,
        Map<SkippedRecordKind, Long> skippedCounts) {
    /** Adds the summary of a later split. The columns are those of the split that has more of the table's. */
    public ReadSummary plus(ReadSummary later) {
        ReadSummary wider = later.mapping.getMappedColumns().size()
                        > mapping.getMappedColumns().size()
                ? later
                : this;
        Set<String> allWarnings = new LinkedHashSet<>(warnings);
        allWarnings.addAll(later.warnings);
        Map<SkippedRecordKind, Long> allCounts = new HashMap<>(skippedCounts);
        later.skippedCounts.forEach((kind, count) -> allCounts.merge(kind, count, Long::sum));
        return new ReadSummary(location, wider.mapping, wider.comparedNames, allWarnings, allCounts);
    }

    /** Reports the warnings. Throws if no column of the item is loaded, because its {@code rowCount} rows would be all NULL. */
    public void report(long rowCount, TargetSchema targetSchema, WarningCollector collector) {
        warnings.forEach(collector::add);
        collector.addSkippedRecords(location.item(), skippedCounts);
        mapping.getOmittedColumns()
                .forEach((reason, columns) -> collector.add("%s: omitted the columns %s, because %s"
                        .formatted(location, StringUtils.abbreviate(columns.toString(), 200), reason)));
        if (rowCount > 0 && mapping.getMappedColumns().isEmpty() && mapping.getCollectedIndex() < 0) {
            throw new Failure.BadData(
                            ErrorCode.NO_COLUMNS_SELECTED,
                            "has none of the columns that are loaded. Correct spec.columns, or exclude the file with files.exclude")
                    .withSubject(location);
        }
        new RelatedColumns(targetSchema, List.of()).addColumns(location, comparedNames);
    }
}
