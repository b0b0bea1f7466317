package dev.lakeferry.data.parse;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.DecimalVector;
import dev.lakeferry.data.vector.DoubleVector;
import dev.lakeferry.data.vector.ListVector;
import dev.lakeferry.data.vector.LongVector;
import dev.lakeferry.data.vector.StructVector;
import dev.lakeferry.data.vector.UuidVector;
import dev.lakeferry.data.vector.Vector;
import java.util.function.Supplier;

/** Parses text losslessly into one vector. Not thread-safe. */
@FunctionalInterface
public interface ValueParser {
    /** Parses the text and, on success, stores the value at {@code row}. The text must be non-empty and trimmed. */
    ParseResult parse(byte[] bytes, int from, int to, int row);

    /**
     * Parses the rows of {@code text} from {@code from} on, for as long as they are NULL or have the type's canonical format, with the same
     * values and hints as {@link #parse}. Returns the first row that it leaves to {@link #parse}, or {@code to}.
     */
    default int parseCanonicalInBulk(BytesVector text, int from, int to) {
        return from;
    }

    /** Creates a parser for any scalar type except string, which needs no parsing. */
    static ValueParser create(
            Vector vector, Column column, ValueFormat valueFormat, Supplier<LocaleHints> localeHints) {
        Supplier<NumberReader> numbers = () -> new NumberReader(valueFormat, column.typeSource(), localeHints);
        return switch (vector) {
            case DecimalVector decimals -> new DecimalParser(decimals, column, numbers.get());
            case DoubleVector floats -> new FloatParser(floats, column, numbers.get());
            case UuidVector ids -> new UuidParser(ids);
            case ListVector _, StructVector _ -> throw new IllegalArgumentException(column.type() + " is not a scalar");
            case BytesVector bytes
            when column.type() == DataType.Scalar.BINARY ->
                new BinaryParser(bytes, column.typeSource(), valueFormat, localeHints);
            case BytesVector json -> new JsonValueParser(json);
            case LongVector longs ->
                switch ((DataType.Scalar) column.type()) {
                    case BOOLEAN -> new BooleanParser(longs, column.typeSource(), valueFormat.literals());
                    case INT32, INT64 -> new IntegerParser(longs, column, numbers.get());
                    default -> new TimeParser(longs, column, new TimeReader(valueFormat, localeHints), valueFormat);
                };
        };
    }

    /** Reads one value of a text column, which is not blank. */
    default ParseResult parse(BytesVector text, int row) {
        return parse(text.getBytes(), text.getTrimmedStart(row), text.getTrimmedEnd(row), row);
    }
}
