package dev.lakeferry.data.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.DecimalVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

final class DecimalParser implements ValueParser {
    private final DecimalVector values;
    private final NumberReader reader;
    private final boolean isProvisional;
    private final boolean acceptsNonFinite;
    private final DataType.@Nullable Decimal fixedType;

    DecimalParser(DecimalVector values, Column column, NumberReader reader) {
        this.values = values;
        this.reader = reader;
        this.isProvisional = column.typeSource() == Column.TypeSource.PROVISIONAL;
        this.fixedType = column.type() instanceof DataType.Decimal decimal ? decimal : null;
        this.acceptsNonFinite = fixedType == null || column.typeSource() == Column.TypeSource.DECLARED;
    }

    @Override
    public ParseResult parse(byte[] bytes, int from, int to, int row) {
        ParseResult result = reader.read(bytes, from, to);
        if (result != ParseResult.SUCCESS) {
            return acceptsNonFinite && setNonFinite(new String(bytes, from, Math.min(to - from, 10), UTF_8), row)
                    ? ParseResult.SUCCESS
                    : result;
        }
        DecimalScanner digits = reader.getDigits();
        if (isProvisional && (digits.hasExponent() || digits.isNegativeZero())) {
            return ParseResult.INVALID_FORMAT;
        }
        int scale = fixedType != null ? fixedType.scale() : Math.max(digits.getScale(), 0);
        int padding = scale - digits.getScale();
        int precision = digits.getPrecision() + padding;
        if (fixedType != null && digits.getPrecision() > 0 && precision > fixedType.precision()) {
            return ParseResult.OUT_OF_RANGE;
        }
        if (padding >= 0 && precision <= DecimalVector.COMPACT_DIGITS && scale <= DecimalVector.COMPACT_DIGITS) {
            values.set(row, digits.getUnscaled() * PowersOfTen.getPower(padding), scale);
            return ParseResult.SUCCESS;
        }
        BigDecimal exact = digits.toBigDecimal();
        if (padding < 0 && exact.stripTrailingZeros().scale() > scale) {
            return ParseResult.TOO_PRECISE;
        }
        values.set(row, exact.setScale(scale, RoundingMode.UNNECESSARY));
        return ParseResult.SUCCESS;
    }

    @Override
    public int parseCanonicalInBulk(BytesVector text, int from, int to) {
        byte[] bytes = text.getBytes();
        int maxPrecision =
                Math.min(fixedType == null ? Integer.MAX_VALUE : fixedType.precision(), DecimalVector.COMPACT_DIGITS);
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
            int markIndex = CanonicalNumbers.skipDigits(bytes, start + signLength, end);
            long magnitude = reader.parseCanonicalMagnitude(bytes, start + signLength, markIndex, end);
            if (magnitude < 0) {
                return row;
            }
            int scale = Math.max(end - markIndex - 1, 0);
            int padding = fixedType == null ? 0 : fixedType.scale() - scale;
            if (padding < 0
                    || padding > maxPrecision
                    || scale + padding > DecimalVector.COMPACT_DIGITS
                    || magnitude >= PowersOfTen.getPower(maxPrecision - padding)
                    || magnitude < signLength) {
                return row;
            }
            values.set(
                    row,
                    CanonicalNumbers.applySign(magnitude * PowersOfTen.getPower(padding), signLength),
                    scale + padding);
        }
        return to;
    }

    private boolean setNonFinite(String text, int row) {
        boolean isNonFinite =
                text.equals("NaN") || (fixedType == null && (text.equals("Infinity") || text.equals("-Infinity")));
        if (isNonFinite) {
            values.setNonFinite(row, Double.parseDouble(text));
        }
        return isNonFinite;
    }
}
