package dev.lakeferry.connector.lakehouse.rewrite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.connector.lakehouse.DataFile;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.LongVector;
import dev.lakeferry.data.vector.Vector;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the minimum and maximum of integer, date or string values, to prune files by their statistics. Other types
 * prune no files.
 */
final class KeyRangePruner {
    private final int column;
    private final DataType type;
    private long min = Long.MAX_VALUE;
    private long max = Long.MIN_VALUE;
    private byte @Nullable [] minText;
    private byte @Nullable [] maxText;

    KeyRangePruner(Schema schema, int column) {
        this.column = column;
        this.type = schema.getColumn(column).type();
    }

    /** Extends the range to include {@code values}, which must not be NULL. */
    void addValues(Vector values, int rowCount) {
        for (int row = 0; row < rowCount; row++) {
            if (values instanceof LongVector longs) {
                min = Math.min(min, longs.get(row));
                max = Math.max(max, longs.get(row));
            } else if (values instanceof BytesVector text) {
                minText = minText == null || compare(text, row, minText) < 0 ? text.copyBytes(row) : minText;
                maxText = maxText == null || compare(text, row, maxText) > 0 ? text.copyBytes(row) : maxText;
            }
        }
    }

    private static int compare(BytesVector text, int row, byte[] other) {
        return Arrays.compareUnsigned(text.getBytes(), text.getStart(row), text.getEnd(row), other, 0, other.length);
    }

    boolean mayOverlap(DataFile file) {
        try {
            return file.findBounds(column)
                    .map(bounds -> mayOverlap(bounds.lower(), bounds.upper()))
                    .orElse(true);
        } catch (NumberFormatException | DateTimeException e) {
            // Statistics are optional, so unparseable ones are treated as absent.
            return true;
        }
    }

    private boolean mayOverlap(String lowerBound, String upperBound) {
        return switch (type) {
            case Scalar.INT32, Scalar.INT64 -> Long.parseLong(lowerBound) <= max && Long.parseLong(upperBound) >= min;
            case Scalar.DATE ->
                LocalDate.parse(lowerBound).toEpochDay() <= max
                        && LocalDate.parse(upperBound).toEpochDay() >= min;
            case Scalar.STRING ->
                minText != null
                        && maxText != null
                        && comparePrefix(lowerBound, maxText) <= 0
                        && comparePrefix(upperBound, minText) >= 0;
            default -> true;
        };
    }

    /**
     * Compares only the printable ASCII prefix of {@code bound}. Writers truncate long bounds, and may append a
     * sentinel or split a character.
     */
    private static int comparePrefix(String bound, byte[] value) {
        byte[] prefix = bound.replaceFirst("[^ -~][\\s\\S]*", "").getBytes(UTF_8);
        int length = Math.min(prefix.length, value.length);
        return Arrays.compareUnsigned(prefix, 0, length, value, 0, length);
    }
}
