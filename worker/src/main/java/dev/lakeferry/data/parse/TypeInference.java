package dev.lakeferry.data.parse;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.DecimalVector;
import dev.lakeferry.data.vector.TokenVector;
import dev.lakeferry.data.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the first type that keeps every value of a column of text or tokens, by trying the parsers that will load it. */
public final class TypeInference {
    /** Which types can be picked. */
    public enum Preference {
        /** Fractions are {@code float64} where that keeps them. */
        FLOAT,
        DECIMAL,
        /** Every scalar is a string. */
        TEXT
    }

    /** The first value that rules out the type that most of a column's values have. */
    public record RejectedCandidate(String value, String location, ParseResult result, DataType type) {}

    private static final DataType EXACT = new DataType.Numeric();
    private static final List<DataType> TYPES = List.of(
            Scalar.BOOLEAN,
            Scalar.DATE,
            Scalar.TIMESTAMP,
            Scalar.TIMESTAMPTZ,
            Scalar.TIME,
            Scalar.INT64,
            Scalar.FLOAT64,
            EXACT);

    private final List<DataType> candidates;
    private long valueCount;
    private boolean hasText;
    private boolean hasPlainText;
    private boolean hasNested;
    private boolean hasNonFinite;
    private boolean mayBePadded;
    private boolean hasKeyText;
    private int integerDigitCount;
    private int scale;
    private @Nullable RejectedCandidate rejectedCandidate;

    public TypeInference(Preference preference) {
        candidates = new ArrayList<>(preference == Preference.TEXT ? List.of() : TYPES);
    }

    /**
     * Call for partition directory values, of which a first run sees few. {@code month=12} does not rule out a later
     * {@code month=01}, so a column of only two-digit numbers stays a string.
     */
    public void expectPadding() {
        mayBePadded |= valueCount == 0;
    }

    /** Observes one column of a batch. {@code location} formats the location of a row for a message. */
    public void observe(
            BytesVector text,
            int rowCount,
            ValueFormat valueFormat,
            Supplier<LocaleHints> localeHints,
            IntFunction<String> location) {
        int[] nonBlankRows = findNonBlankRowsInBulk(text, rowCount);
        if (nonBlankRows.length == 0) {
            return;
        }
        hasText = true;
        hasKeyText |= valueFormat.hasOption(ValueFormat.Option.KEY);
        if (text instanceof TokenVector tokens) {
            hasNested = hasNested || IntStream.of(nonBlankRows).anyMatch(tokens::isNested);
        } else {
            hasPlainText = true;
        }
        LiteralMatcher nulls = valueFormat.literals().nullValues();
        valueCount += nulls.isEmpty()
                ? nonBlankRows.length
                : IntStream.of(nonBlankRows)
                        .filter(row -> !nulls.matches(text.getBytes(), text.getStart(row), text.getEnd(row)))
                        .count();
        mayBePadded = mayBePadded && IntStream.of(nonBlankRows).allMatch(row -> text.getLength(row) == 2);

        long minMismatchCount = Long.MAX_VALUE;
        for (DataType type : List.copyOf(candidates)) {
            Vector parsed = Vector.of(type, rowCount);
            ColumnParser parser = new ColumnParser(
                    text,
                    parsed,
                    new Column("", type, Column.TypeSource.PROVISIONAL, List.of()),
                    valueFormat,
                    localeHints);
            int firstFailedRow = -1;
            long mismatchCount = 0;
            int parsedCount = 0;
            while (parsedCount < nonBlankRows.length && !exceedsMismatchThreshold(mismatchCount, parsedCount)) {
                int row = nonBlankRows[parsedCount];
                int canonicalEnd = parser.parseCanonicalRows(row, rowCount);
                ParseResult result = canonicalEnd > row ? ParseResult.SUCCESS : parser.parse(row);
                int end = Math.max(canonicalEnd, row + 1);
                if (result != ParseResult.SUCCESS) {
                    firstFailedRow = firstFailedRow < 0 ? row : firstFailedRow;
                    mismatchCount += result.isAmbiguous() ? 0 : 1;
                } else if (parsed instanceof DecimalVector decimals) {
                    updatePrecision(decimals, row, end);
                }
                parsedCount = countRowsBefore(nonBlankRows, parsedCount, end);
            }
            if (firstFailedRow >= 0) {
                candidates.remove(type);
                mismatchCount = mismatchCount * nonBlankRows.length / parsedCount;
                // Report a column whose values are mostly of one type, unless the mismatch is a code such as 007.
                ParseResult firstFailure = parser.parse(firstFailedRow);
                boolean isSubMicrosecondTime =
                        firstFailure == ParseResult.FINER_THAN_MICROSECONDS && type != Scalar.DATE;
                mismatchCount = isSubMicrosecondTime ? 0 : mismatchCount;
                if (mismatchCount * 2 <= valueCount
                        && mismatchCount < minMismatchCount
                        && firstFailure != ParseResult.LOOKS_LIKE_CODE
                        && firstFailure != ParseResult.KEY_NOT_CANONICAL) {
                    minMismatchCount = mismatchCount;
                    rejectedCandidate = new RejectedCandidate(
                            text.getExcerpt(firstFailedRow), location.apply(firstFailedRow), firstFailure, type);
                }
            }
        }
    }

    private static int[] findNonBlankRowsInBulk(BytesVector text, int rowCount) {
        int[] rows = new int[rowCount];
        int count = 0;
        for (int row = 0; row < rowCount; row++) {
            if (text instanceof TokenVector ? !text.isNull(row) : !text.isBlank(row)) {
                rows[count++] = row;
            }
        }
        return Arrays.copyOf(rows, count);
    }

    /** Returns whether so many values have failed that the rest of the batch need not be parsed. */
    private static boolean exceedsMismatchThreshold(long mismatchCount, int parsedCount) {
        return mismatchCount >= 64 && mismatchCount > parsedCount - parsedCount / 8;
    }

    /** Returns how many of the ascending {@code rows} are below {@code end}, given that the one at {@code index} is. */
    private static int countRowsBefore(int[] rows, int index, int end) {
        int found = Arrays.binarySearch(rows, index, Math.min(rows.length, index + end - rows[index]), end);
        return found >= 0 ? found : -found - 1;
    }

    private void updatePrecision(DecimalVector decimals, int from, int to) {
        for (int row = from; row < to; row++) {
            if (!decimals.isNull(row)) {
                updatePrecision(decimals, row);
            }
        }
    }

    private void updatePrecision(DecimalVector decimals, int row) {
        if (!decimals.isFinite(row)) {
            hasNonFinite = true;
            return;
        }
        boolean isCompact = decimals.isCompact(row);
        int valueScale = isCompact ? decimals.getScale(row) : decimals.get(row).scale();
        int precision = isCompact
                ? Math.max(PowersOfTen.countDigits(Math.abs(decimals.getUnscaled(row))), 1)
                : decimals.get(row).precision();
        integerDigitCount = Math.max(integerDigitCount, precision - valueScale);
        scale = Math.max(scale, valueScale);
    }

    /** Returns an inference that has observed no value, and that tries only the types that are still possible. */
    public TypeInference fork() {
        TypeInference fork = new TypeInference(Preference.TEXT);
        fork.candidates.addAll(candidates);
        fork.mayBePadded = mayBePadded;
        return fork;
    }

    /** Returns whether {@code fork} has ruled out none of the types that are still possible. */
    public boolean canMerge(TypeInference fork) {
        return fork.candidates.containsAll(candidates);
    }

    public void merge(TypeInference fork) {
        valueCount += fork.valueCount;
        hasText |= fork.hasText;
        hasPlainText |= fork.hasPlainText;
        hasNested |= fork.hasNested;
        hasNonFinite |= fork.hasNonFinite;
        hasKeyText |= fork.hasKeyText;
        mayBePadded &= fork.mayBePadded;
        integerDigitCount = Math.max(integerDigitCount, fork.integerDigitCount);
        scale = Math.max(scale, fork.scale);
    }

    public boolean hasValues() {
        return hasText;
    }

    public DataType inferType(Preference preference) {
        if (hasNested) {
            return hasPlainText ? Scalar.STRING : Scalar.JSON;
        }
        if (valueCount == 0 || candidates.isEmpty() || (mayBePadded && candidates.getFirst() == Scalar.INT64)) {
            return Scalar.STRING;
        }
        DataType first = candidates.getFirst();
        int precision = DataType.Decimal.MAX_PRECISION;
        boolean prefersDecimal = first.equals(EXACT) || (first == Scalar.FLOAT64 && preference == Preference.DECIMAL);
        // One scale for the whole column would print the key 1.1 as 1.10.
        boolean padsKeys = hasKeyText && scale > 0;
        if (prefersDecimal
                && !padsKeys
                && !hasNonFinite
                && candidates.contains(EXACT)
                && integerDigitCount + scale <= precision) {
            return new DataType.Decimal(precision, scale);
        }
        return first.equals(EXACT) ? Scalar.STRING : first;
    }

    /** Returns the first mismatch if the column is text although most of its values are of another type. */
    public Optional<RejectedCandidate> findRejectedCandidate() {
        return candidates.isEmpty() && !hasNested ? Optional.ofNullable(rejectedCandidate) : Optional.empty();
    }
}
