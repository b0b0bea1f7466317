package dev.lakeferry.connector.lakehouse;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.convert.TypeConversion;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.Vector;
import dev.lakeferry.io.context.TaskExecutor;
import dev.lakeferry.spi.destination.ColumnConversionException;
import dev.lakeferry.spi.destination.WritePlan;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Checks, before any file is written, that the stored values of a column survive a change of its type. */
public final class StoredValueChecker {
    private StoredValueChecker() {}

    /** Throws {@link ColumnConversionException} if a value in {@code files} does not convert from its type in {@code schema} to that of {@code column}. */
    public static void requireLosslessConversion(
            Schema schema,
            Supplier<Stream<DataFile>> files,
            Column column,
            WritePlan writePlan,
            TaskExecutor taskExecutor) {

        int[] indexes = {schema.getColumnNames().indexOf(column.name())};
        DataType storedType = schema.getColumn(indexes[0]).type();
        boolean isNumericKey = writePlan.convertsNumericKeyToString(storedType, column);
        if (!isNumericKey && TypeConversion.between(storedType, column.type()) == TypeConversion.LOSSLESS) {
            return;
        }
        Batch batch = new Batch(schema.selectColumns(indexes));
        try (DataFileScanner scanner = new DataFileScanner(indexes, files.get(), taskExecutor)) {
            while (scanner.nextFile()) {
                while (scanner.read(batch)) {
                    Vector converted = Vector.of(column.type(), batch.getRowCount());
                    if (!TypeConversion.convertValues(
                            storedType, batch.getVector(0), column.type(), converted, batch.getRowCount())) {
                        throw ColumnConversionException.ofLoss(column);
                    }
                    if (isNumericKey && hasTrailingZero((BytesVector) converted, batch.getRowCount())) {
                        throw ColumnConversionException.ofKeyWithTrailingZero(column);
                    }
                }
            }
        }
    }

    private static boolean hasTrailingZero(BytesVector numbers, int rowCount) {
        return IntStream.range(0, rowCount)
                .filter(row -> !numbers.isNull(row))
                .mapToObj(numbers::getString)
                .anyMatch(number -> number.contains(".") && number.endsWith("0"));
    }
}
