package dev.lakeferry.spi.destination;

import dev.lakeferry.data.schema.Column;

/** A destination cannot give a stored column the type that a {@link WritePlan} asks for. Nothing was changed. */
public final class ColumnConversionException extends RuntimeException {
    private final transient Column column;
    private final boolean lossy;

    private ColumnConversionException(Column column, boolean lossy, String reason) {
        super(reason);
        this.column = column;
        this.lossy = lossy;
    }

    public static ColumnConversionException ofLoss(Column column) {
        return new ColumnConversionException(column, true, "a stored value would change");
    }

    /** See {@link WritePlan#convertsNumericKeyToString}. */
    public static ColumnConversionException ofKeyWithTrailingZero(Column column) {
        return new ColumnConversionException(
                column,
                true,
                "a stored key such as 1.0 can be 1 in the source, and Merge would not match it. Do a full refresh");
    }

    /** Creates an exception for a cause other than data loss, such as a dependent view or a missing privilege. */
    public static ColumnConversionException ofRejection(Column column, String reason) {
        return new ColumnConversionException(column, false, reason);
    }

    /** Returns the column with the requested type. */
    public Column getColumn() {
        return column;
    }

    public boolean isLossy() {
        return lossy;
    }
}
