package dev.lakeferry.format.parquet.write;

import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * The metadata that a table format requires on a field, in addition to its type.
 *
 * @param id the field ID, by which readers resolve the field regardless of its name
 * @param integerBits 8 or 16 for an {@code int32} with that logical width, and otherwise 0
 */
public record ParquetFieldAnnotation(@Nullable Integer id, int integerBits) {
    void applyTo(SchemaElement element) {
        if (id != null) {
            element.setField_id(id);
        }
        if (integerBits > 0) {
            element.setConverted_type(integerBits == Byte.SIZE ? ConvertedType.INT_8 : ConvertedType.INT_16)
                    .setLogicalType(LogicalType.INTEGER(new IntType((byte) integerBits, true)));
        }
    }
}
