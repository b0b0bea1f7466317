package dev.lakeferry.connector.lakehouse.rewrite;

import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.DecimalVector;
import dev.lakeferry.data.vector.DoubleVector;
import dev.lakeferry.data.vector.ListVector;
import dev.lakeferry.data.vector.LongVector;
import dev.lakeferry.data.vector.StructVector;
import dev.lakeferry.data.vector.UuidVector;
import dev.lakeferry.data.vector.Vector;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Compares two values of one column of a lakehouse table. */
final class ValueComparator {
    private ValueComparator() {}

    /** Returns whether the values are stored identically. Floats are compared by their bits, and decimals have the column's scale. */
    static boolean isIdentical(Vector left, int leftRow, Vector right, int rightRow) {
        if (left.isNull(leftRow) || right.isNull(rightRow)) {
            return left.isNull(leftRow) && right.isNull(rightRow);
        }
        return switch (left) {
            case LongVector longs -> longs.get(leftRow) == ((LongVector) right).get(rightRow);
            case DoubleVector floats ->
                Double.doubleToRawLongBits(floats.get(leftRow))
                        == Double.doubleToRawLongBits(((DoubleVector) right).get(rightRow));
            case DecimalVector decimals -> decimals.get(leftRow).compareTo(((DecimalVector) right).get(rightRow)) == 0;
            case UuidVector ids ->
                ids.getHighBits(leftRow) == ((UuidVector) right).getHighBits(rightRow)
                        && ids.getLowBits(leftRow) == ((UuidVector) right).getLowBits(rightRow);
            case BytesVector bytes -> hasSameBytes(bytes, leftRow, (BytesVector) right, rightRow);
            case ListVector lists -> hasSameElements(lists, leftRow, (ListVector) right, rightRow);
            case StructVector struct ->
                IntStream.range(0, struct.getFields().size())
                        .allMatch(field -> isIdentical(
                                struct.getFields().get(field),
                                leftRow,
                                ((StructVector) right).getFields().get(field),
                                rightRow));
        };
    }

    private static boolean hasSameBytes(BytesVector left, int leftRow, BytesVector right, int rightRow) {
        int leftStart = left.getStart(leftRow);
        int rightStart = right.getStart(rightRow);
        return Arrays.equals(
                left.getBytes(),
                leftStart,
                leftStart + left.getLength(leftRow),
                right.getBytes(),
                rightStart,
                rightStart + right.getLength(rightRow));
    }

    private static boolean hasSameElements(ListVector left, int leftRow, ListVector right, int rightRow) {
        int leftStart = left.getStart(leftRow);
        int rightStart = right.getStart(rightRow);
        int elementCount = left.getEnd(leftRow) - leftStart;
        return elementCount == right.getEnd(rightRow) - rightStart
                && IntStream.range(0, elementCount)
                        .allMatch(index -> isIdentical(
                                left.getElements(), leftStart + index, right.getElements(), rightStart + index));
    }
}
