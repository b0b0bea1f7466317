package dev.lakeferry.common.error;

import java.io.Serializable;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The part of a source that a failure or a warning refers to.
 *
 * @param item the name of the file or the table
 * @param position null if the location is not a single record
 * @param column null if the location is not a single column
 */
public record SourceLocation(
        String item, @Nullable Position position, @Nullable String column) implements Serializable {
    /** What a position counts: lines of a text file, records of any file, or rows of a table. */
    public enum Unit {
        LINE,
        RECORD,
        ROW
    }

    /** A position in an item. The first one has the {@code number} 1. */
    public record Position(Unit unit, long number) implements Serializable {}

    public static SourceLocation of(String item) {
        return new SourceLocation(item, null, null);
    }

    public SourceLocation withPosition(Unit unit, long number) {
        return new SourceLocation(item, new Position(unit, number), column);
    }

    public SourceLocation withColumn(String name) {
        return new SourceLocation(item, position, name);
    }

    /** Returns the form that messages show, such as {@code orders.csv, line 3, column 'id'}. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(item);
        if (position != null) {
            text.append(", ")
                    .append(position.unit().name().toLowerCase(Locale.ROOT))
                    .append(' ')
                    .append(position.number());
        }
        if (column != null) {
            text.append(", column '").append(column).append('\'');
        }
        return text.toString();
    }
}
