package dev.lakeferry.data;

import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.common.error.SourceLocation;
import dev.lakeferry.data.parse.ValueFormat;
import dev.lakeferry.data.vector.Batch;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The properties of a source that are known before its first row is read.
 *
 * @param format null for a table
 * @param valueFormat the format of numbers and dates, as determined by options and the file's layout
 * @param detectedOptions the options that the reader detected, as YAML values by their path in the Stream's file options
 */
public record SourceProperties(
        String file, @Nullable FileFormat format, ValueFormat valueFormat, Map<String, String> detectedOptions) {
    public SourceProperties(String file, @Nullable FileFormat format, ValueFormat valueFormat) {
        this(file, format, valueFormat, Map.of());
    }

    /** Returns whether any record can add a column. */
    public boolean canSchemaGrow() {
        return format != null && format.hasTrait(FileFormat.Trait.GROWING_SCHEMA);
    }

    /**
     * Encodes a record number as a negative source position, for a record that shares its line with the previous one.
     */
    public static long encodeRecordNumber(long recordNumber) {
        return -recordNumber;
    }

    /** Returns the location of the whole file or table. */
    public SourceLocation getLocation() {
        return SourceLocation.of(file);
    }

    /** Returns the location of the record at a {@linkplain Batch#getSourcePosition source position}. */
    public SourceLocation getLocation(long sourcePosition) {
        SourceLocation.Unit unit;
        if (format == null) {
            unit = SourceLocation.Unit.ROW;
        } else if (sourcePosition < 0 || !format.hasTrait(FileFormat.Trait.TEXT)) {
            unit = SourceLocation.Unit.RECORD;
        } else {
            unit = SourceLocation.Unit.LINE;
        }
        return getLocation().withPosition(unit, Math.abs(sourcePosition));
    }
}
