package dev.lakeferry.data.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.DoubleVector;
import dev.lakeferry.data.vector.Vector;
import java.util.Arrays;

/**
 * Restricts the parser of a key or partition column whose type is inferred, so that different texts stay different
 * values. A number must print back as its text: {@code 1.10} is not {@code 1.1}.
 */
final class KeyParser implements ValueParser {
    private static final int ISO_DATE_LENGTH = 10;

    private final ValueParser delegate;
    private final Vector values;
    private final DataType type;
    private final boolean isNewColumn;

    private KeyParser(ValueParser delegate, Vector values, Column column) {
        this.delegate = delegate;
        this.values = values;
        this.type = column.type();
        this.isNewColumn = column.typeSource() == Column.TypeSource.PROVISIONAL;
    }

    /**
     * Returns {@code parser} itself where no restriction applies. Two formats of a date or a boolean denote the same
     * key, so those are restricted only in the choice of a new column's type, and only if no option names their format.
     */
    static ValueParser restrict(ValueParser parser, Vector values, Column column, ValueFormat valueFormat) {
        if (!valueFormat.hasOption(ValueFormat.Option.KEY) || column.typeSource() == Column.TypeSource.DECLARED) {
            return parser;
        }
        boolean isNewColumn = column.typeSource() == Column.TypeSource.PROVISIONAL;
        boolean isRestricted = switch (parser) {
            case IntegerParser _, FloatParser _, DecimalParser _ -> true;
            case TimeParser _ -> isNewColumn && valueFormat.datePatterns().isEmpty();
            case BooleanParser _ ->
                isNewColumn
                        && valueFormat.literals().trueValues().isEmpty()
                        && valueFormat.literals().falseValues().isEmpty();
            default -> false;
        };
        return isRestricted ? new KeyParser(parser, values, column) : parser;
    }

    @Override
    public ParseResult parse(byte[] bytes, int from, int to, int row) {
        ParseResult result = delegate.parse(bytes, from, to, row);
        return result != ParseResult.SUCCESS || isCanonical(bytes, from, to, row)
                ? result
                : ParseResult.KEY_NOT_CANONICAL;
    }

    /** The loops for integers and for types with a date accept only text that {@link #isCanonical} accepts. */
    @Override
    public int parseCanonicalInBulk(BytesVector text, int from, int to) {
        return isInteger() || hasDate() ? delegate.parseCanonicalInBulk(text, from, to) : from;
    }

    private boolean isInteger() {
        return type == Scalar.INT32 || type == Scalar.INT64;
    }

    private boolean hasDate() {
        return type == Scalar.DATE || type == Scalar.TIMESTAMP || type == Scalar.TIMESTAMPTZ;
    }

    private boolean isCanonical(byte[] bytes, int from, int to, int row) {
        if (isInteger()) {
            return isPlainInteger(bytes, from, to);
        }
        if (hasDate()) {
            return startsWithIsoDate(bytes, from, to);
        }
        // A whole float prints as 1 in PostgreSQL and as 1.0 elsewhere, so neither text is certain to come back.
        if (isNewColumn && values instanceof DoubleVector floats && floats.get(row) == Math.rint(floats.get(row))) {
            return false;
        }
        byte[] printed = ValueFormatter.formatValue(type, values, row).getBytes(UTF_8);
        return Arrays.equals(bytes, from, to, printed, 0, printed.length);
    }

    /** The delegate has already rejected leading zeros. */
    private static boolean isPlainInteger(byte[] bytes, int from, int to) {
        int firstDigit = bytes[from] == '-' ? from + 1 : from;
        for (int index = firstDigit; index < to; index++) {
            if (bytes[index] < '0' || bytes[index] > '9') {
                return false;
            }
        }
        return firstDigit == from || bytes[firstDigit] != '0';
    }

    private static boolean startsWithIsoDate(byte[] bytes, int from, int to) {
        return to - from >= ISO_DATE_LENGTH
                && bytes[from + 4] == '-'
                && bytes[from + 7] == '-'
                && Character.isDigit(bytes[from + 9]);
    }
}
