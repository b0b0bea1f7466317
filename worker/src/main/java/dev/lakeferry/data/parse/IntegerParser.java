package dev.lakeferry.data.parse;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.LongVector;
import dev.lakeferry.data.vector.Swar;
import java.math.BigDecimal;

final class IntegerParser implements ValueParser {
    private final LongVector values;
    private final NumberReader reader;
    private final boolean isProvisional;
    private final boolean isInt32;

    IntegerParser(LongVector values, Column column, NumberReader reader) {
        this.values = values;
        this.reader = reader;
        this.isProvisional = column.typeSource() == Column.TypeSource.PROVISIONAL;
        this.isInt32 = column.type() == DataType.Scalar.INT32;
    }

    @Override
    public ParseResult parse(byte[] bytes, int from, int to, int row) {
        ParseResult result = reader.read(bytes, from, to);
        if (result != ParseResult.SUCCESS) {
            return result;
        }
        DecimalScanner digits = reader.getDigits();
        if (isProvisional && (!digits.hasIntegerSyntax() || digits.isNegativeZero())) {
            return ParseResult.INVALID_FORMAT;
        }
        if (digits.isCompact() && digits.getScale() == 0) {
            return storeValue(row, digits.getUnscaled());
        }
        BigDecimal exact = digits.toBigDecimal().stripTrailingZeros();
        if (exact.scale() > 0) {
            return ParseResult.TOO_PRECISE;
        }
        return exact.toBigInteger().bitLength() < Long.SIZE
                ? storeValue(row, exact.longValue())
                : ParseResult.OUT_OF_RANGE;
    }

    @Override
    public int parseCanonicalInBulk(BytesVector text, int from, int to) {
        int row = parseShortInBulk(text, from, to);
        return row < to ? parseAnyLengthInBulk(text, row, to) : to;
    }

    /** Accepts only values of up to eight bytes, each of which it reads as one word. */
    private int parseShortInBulk(BytesVector text, int from, int to) {
        byte[] bytes = text.getBytes();
        for (int row = from; row < to; row++) {
            if (text.isNull(row)) {
                values.setNull(row);
                continue;
            }
            int start = text.getStart(row);
            int length = text.getEnd(row) - start;
            if (!CanonicalNumbers.isShort(bytes, start, length)) {
                return row;
            }
            long word = Swar.readWord(bytes, start);
            int signLength = CanonicalNumbers.getSignLength((byte) word);
            word >>>= Byte.SIZE * signLength;
            long magnitude = CanonicalNumbers.parseWord(word, length - signLength);
            if (magnitude < 0 || length == signLength || ((byte) word == '0' && length > 1)) {
                return row;
            }
            values.set(row, CanonicalNumbers.applySign(magnitude, signLength));
        }
        return to;
    }

    private int parseAnyLengthInBulk(BytesVector text, int from, int to) {
        byte[] bytes = text.getBytes();
        long maxMagnitude = isInt32 ? Integer.MAX_VALUE : Long.MAX_VALUE;
        for (int row = from; row < to; row++) {
            if (text.isNull(row)) {
                values.setNull(row);
                continue;
            }
            int start = text.getStart(row);
            int end = text.getEnd(row);
            if (!CanonicalNumbers.isReadable(bytes, end)) {
                return row;
            }
            int signLength = CanonicalNumbers.getSignLength(bytes[start]);
            long magnitude = CanonicalNumbers.parseDigits(bytes, start + signLength, end);
            if (magnitude < 0 || magnitude > maxMagnitude || (bytes[start + signLength] == '0' && end - start > 1)) {
                return row;
            }
            values.set(row, CanonicalNumbers.applySign(magnitude, signLength));
        }
        return to;
    }

    private ParseResult storeValue(int row, long value) {
        if (isInt32 && value != (int) value) {
            return ParseResult.OUT_OF_RANGE;
        }
        values.set(row, value);
        return ParseResult.SUCCESS;
    }
}
