package dev.lakeferry.connector.delta.files;

import dev.lakeferry.common.Json;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.format.parquet.write.ColumnStatistics;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Formats the per-file statistics in the Delta log, which readers use for data skipping. */
final class FileStatistics {
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
    private static final DateTimeFormatter MILLISECOND_FORMAT =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT);

    private FileStatistics() {}

    static String toJson(long rowCount, List<ColumnStatistics> columns) {
        ObjectNode statistics = JsonNodeFactory.instance.objectNode().put("numRecords", rowCount);
        for (ColumnStatistics column : columns) {
            Object min = formatBound(column.type(), column.min(), RoundingMode.FLOOR);
            Object max = formatBound(column.type(), column.max(), RoundingMode.CEILING);
            if (min != null && max != null) {
                putStatistic(statistics, "minValues", column.path(), min);
                putStatistic(statistics, "maxValues", column.path(), max);
            }
            putStatistic(statistics, "nullCount", column.path(), column.nullCount());
        }
        return Json.write(statistics);
    }

    private static void putStatistic(ObjectNode statistics, String kind, List<String> path, Object value) {
        ObjectNode parent = statistics.withObjectProperty(kind);
        for (String name : path.subList(0, path.size() - 1)) {
            parent = parent.withObjectProperty(name);
        }
        parent.putPOJO(path.getLast(), value);
    }

    /**
     * Formats a bound, or returns null if some readers could not parse it. Timestamps are rounded outwards to
     * milliseconds.
     */
    private static @Nullable Object formatBound(DataType type, @Nullable Object bound, RoundingMode rounding) {
        return switch (bound) {
            case Double value when !Double.isFinite(value) -> null;
            case Double value when type == Scalar.FLOAT32 -> Float.valueOf(value.floatValue() + 0.0f);
            case Double value -> Double.valueOf(value + 0.0);
            case Long days
            when type == Scalar.DATE ->
                isInSupportedRange(days) ? LocalDate.ofEpochDay(days).toString() : null;
            case Long micros
            when type == Scalar.TIMESTAMP || type == Scalar.TIMESTAMPTZ -> {
                long millis = rounding == RoundingMode.FLOOR ? Math.floorDiv(micros, 1000) : Math.ceilDiv(micros, 1000);
                LocalDateTime time = LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), ZoneOffset.UTC);
                yield isInSupportedRange(time.toLocalDate().toEpochDay())
                        ? MILLISECOND_FORMAT.format(time) + (type == Scalar.TIMESTAMPTZ ? "Z" : "")
                        : null;
            }
            case null, default -> bound;
        };
    }

    private static boolean isInSupportedRange(long day) {
        return day >= FIRST_DAY && day <= LAST_DAY;
    }
}
