package dev.lakeferry.engine.convert;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.convert.ColumnConverter;
import dev.lakeferry.data.convert.ConversionErrorHandler;
import dev.lakeferry.data.convert.TypeConversion;
import dev.lakeferry.data.json.JsonWriter;
import dev.lakeferry.data.parse.ParseResult;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.vector.Vector;
import java.util.BitSet;

/**
 * Converts values for a column whose stored type differs from its declared type. A value is stored only if it is valid as
 * the declared type, and reads back unchanged as that type.
 */
record DeclaredTypeConverter(ColumnConverter converter, DataType declaredType) {
    /** Returns whether the stored type holds the canonical text of a declared type that the destination lacks. */
    static boolean isSubstitute(DataType stored, DataType declared) {
        return declared instanceof DataType.Nested
                ? stored == Scalar.JSON
                : stored == Scalar.STRING
                        && (declared == Scalar.UUID || declared == Scalar.TIME || declared == Scalar.JSON);
    }

    /** Has the contract of {@link ColumnConverter#convert}. */
    void convert(
            Column source, Vector values, Column stored, Vector output, int rowCount, ConversionErrorHandler errors) {
        Column declared = Column.of(source.name(), declaredType);
        Vector expected = Vector.of(declared, rowCount);
        BitSet invalidRows = new BitSet();
        converter.convert(source, values, declared, expected, rowCount, (row, error) -> {
            invalidRows.set(row);
            errors.handleError(row, error);
        });
        if (isSubstitute(stored.type(), declaredType)) {
            converter.convert(declared, expected, stored, output, rowCount, errors);
            return;
        }
        BitSet changedRows = new BitSet();
        converter.convert(source, values, stored, output, rowCount, (row, _) -> changedRows.set(row));
        if (canChangeValue(source, stored.type())) {
            Vector readBack = Vector.of(declared, rowCount);
            converter.convert(stored, output, declared, readBack, rowCount, (row, _) -> changedRows.set(row));
            changedRows.or(TypeConversion.findDifferences(declaredType, expected, readBack, rowCount));
        }
        changedRows.andNot(invalidRows);
        changedRows.stream()
                .forEach(row -> errors.handleError(
                        row,
                        new ConversionErrorHandler.ConversionError(
                                JsonWriter.formatValue(declaredType, expected, row),
                                ParseResult.CHANGED_BY_STORED_TYPE,
                                stored.type())));
        changedRows.or(invalidRows);
        changedRows.stream().forEach(output::setNull);
    }

    /** Text and JSON tokens are stored as they are, and the parser of each temporal type rejects what it would drop. */
    private boolean canChangeValue(Column source, DataType storedType) {
        return storedType != Scalar.STRING
                && !(storedType == Scalar.JSON && source.holdsTokens())
                && !(isTemporal(storedType) && isTemporal(declaredType));
    }

    private static boolean isTemporal(DataType type) {
        return type instanceof Scalar scalar && scalar.isTemporal();
    }
}
