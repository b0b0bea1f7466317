package dev.lakeferry.connector.jdbc.source;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * What a run observed besides the cursor value, so that the next run can find rows that the value alone would skip.
 *
 * @param type the cursor column's type, in Lakeferry's notation
 * @param sqlType the database's name for that type
 * @param start the value of {@code spec.cursor.start}
 * @param hasRowsBeforeStart whether rows with a value below {@code start} may have been loaded
 * @param nullRows the loaded rows that have a NULL cursor, or null if those are unknown
 * @param loadedValues the cursor values that have been read; null unless an {@link SourceDialect.UnorderedSequence} generates them
 */
record CursorHistory(
        @JsonProperty("type") String type,
        @JsonProperty("sqlType") String sqlType,
        @JsonProperty("start") @Nullable String start,
        @JsonProperty("hasRowsBeforeStart") boolean hasRowsBeforeStart,
        @JsonProperty("histogram") CursorHistogram histogram,
        @JsonProperty("sample") @Nullable RowSample sample,
        @JsonProperty("nullRows") BoundaryRowTracker.@Nullable BoundaryRows nullRows,
        @JsonProperty("loadedValues") @Nullable RowSet loadedValues) {}
