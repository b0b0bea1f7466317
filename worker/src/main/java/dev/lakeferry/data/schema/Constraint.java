package dev.lakeferry.data.schema;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.DecimalVector;
import dev.lakeferry.data.vector.ListVector;
import dev.lakeferry.data.vector.LongVector;
import dev.lakeferry.data.vector.StructVector;
import dev.lakeferry.data.vector.TemporalInfinity;
import dev.lakeferry.data.vector.Vector;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A restriction on a column's values beyond its type. Checking it here prevents a destination from rounding or
 * truncating a value.
 */
public sealed interface Constraint {
    /** Returns whether the value, which is not NULL, can be stored. */
    boolean allows(Vector values, int row);

    /**
     * Returns the first row from {@code from} on that violates the constraint, or {@code to}. Constraints that apply to most columns of a
     * table override this, so that their loop has no virtual call.
     */
    default int findViolationInBulk(Vector values, int from, int to) {
        int row = from;
        while (row < to && (values.isNull(row) || allows(values, row))) {
            row++;
        }
        return row;
    }

    /** Returns the description of a violation, as the predicate of a sentence whose subject is the value. */
    String getViolationMessage();

    /** Returns the constraints that reject NaN and infinity in the decimals of {@code type}, at any depth. */
    static List<Constraint> createFiniteDecimalConstraints(DataType type) {
        return applyToLeaves(type, DataType.Decimal.class::isInstance, new Finite());
    }

    /** Returns the constraints that apply {@code constraint} to the values in {@code type} whose type {@code isConstrained}, at any depth. */
    static List<Constraint> applyToLeaves(DataType type, Predicate<DataType> isConstrained, Constraint constraint) {
        return switch (type) {
            case DataType.Repeated repeated ->
                applyToLeaves(repeated.element(), isConstrained, constraint).stream()
                        .<Constraint>map(OnElements::new)
                        .toList();
            case DataType.Struct struct ->
                IntStream.range(0, struct.fields().size())
                        .boxed()
                        .flatMap(i -> applyToLeaves(struct.fields().get(i).type(), isConstrained, constraint).stream()
                                .<Constraint>map(each -> new OnField(i, each)))
                        .toList();
            default -> isConstrained.test(type) ? List.of(constraint) : List.of();
        };
    }

    /** Rejects NULL, which only {@link #findViolationInBulk} reports. */
    record NotNull(String reason) implements Constraint {
        public static final NotNull OF_TABLE = new NotNull("is NOT NULL");

        @Override
        public boolean allows(Vector values, int row) {
            return true;
        }

        @Override
        public int findViolationInBulk(Vector values, int from, int to) {
            return values.findNull(from, to);
        }

        @Override
        public String getViolationMessage() {
            return "has no value, but the column " + reason;
        }
    }

    record Finite() implements Constraint {
        @Override
        public boolean allows(Vector values, int row) {
            return ((DecimalVector) values).isFinite(row);
        }

        @Override
        public int findViolationInBulk(Vector values, int from, int to) {
            int row = from;
            while (row < to && (allows(values, row) || values.isNull(row))) {
                row++;
            }
            return row;
        }

        @Override
        public String getViolationMessage() {
            return "is not a number that a decimal can hold. Declare the column as string or float64 in spec.columns";
        }
    }

    /** Rejects an infinite date or timestamp. */
    record FiniteTime(DataType type) implements Constraint {
        @Override
        public boolean allows(Vector values, int row) {
            return !TemporalInfinity.isInfinite(type, ((LongVector) values).get(row));
        }

        @Override
        public int findViolationInBulk(Vector values, int from, int to) {
            int row = from;
            while (row < to && (allows(values, row) || values.isNull(row))) {
                row++;
            }
            return row;
        }

        @Override
        public String getViolationMessage() {
            return "is outside the table's range of dates and timestamps. Declare the column as string in spec.columns";
        }
    }

    record NotEmpty() implements Constraint {
        @Override
        public boolean allows(Vector values, int row) {
            return ((BytesVector) values).getLength(row) > 0;
        }

        @Override
        public String getViolationMessage() {
            return "is empty, which a partition column would turn into NULL. Correct the source, or partition by another column";
        }
    }

    record NoNullElements() implements Constraint {
        @Override
        public boolean allows(Vector values, int row) {
            ListVector list = (ListVector) values;
            return IntStream.range(list.getStart(row), list.getEnd(row)).noneMatch(list.getElements()::isNull);
        }

        @Override
        public String getViolationMessage() {
            return "has a NULL element, which the column does not allow";
        }
    }

    record RequiredField(int index, String name) implements Constraint {
        @Override
        public boolean allows(Vector values, int row) {
            return !((StructVector) values).getField(index).isNull(row);
        }

        @Override
        public String getViolationMessage() {
            return "has no '%s', which is NOT NULL".formatted(name);
        }
    }

    record IntegerRange(long min, long max) implements Constraint {
        @Override
        public boolean allows(Vector values, int row) {
            long value = ((LongVector) values).get(row);
            return value >= min && value <= max;
        }

        @Override
        public int findViolationInBulk(Vector values, int from, int to) {
            int row = from;
            while (row < to && (allows(values, row) || values.isNull(row))) {
                row++;
            }
            return row;
        }

        @Override
        public String getViolationMessage() {
            return "is outside the column's range, %d to %d. Correct the file, or widen the column".formatted(min, max);
        }
    }

    record MaxLength(int characters) implements Constraint {
        @Override
        public boolean allows(Vector values, int row) {
            BytesVector text = (BytesVector) values;
            return text.getLength(row) <= characters
                    || text.getString(row).codePoints().count() <= characters;
        }

        @Override
        public int findViolationInBulk(Vector values, int from, int to) {
            int row = from;
            while (row < to && (values.isNull(row) || allows(values, row))) {
                row++;
            }
            return row;
        }

        @Override
        public String getViolationMessage() {
            return "is longer than the column's %d characters. Correct the file, or widen the column"
                    .formatted(characters);
        }
    }

    record MaxBytes(int bytes) implements Constraint {
        @Override
        public boolean allows(Vector values, int row) {
            return ((BytesVector) values).getLength(row) <= bytes;
        }

        @Override
        public String getViolationMessage() {
            return "is longer than the column's %d bytes. Correct the file, or make the column text".formatted(bytes);
        }
    }

    record OneOf(Set<String> labels) implements Constraint {
        /** Sorts the labels, because the string form of a table's columns is part of a digest. */
        public OneOf {
            labels = new TreeSet<>(labels);
        }

        @Override
        public boolean allows(Vector values, int row) {
            return labels.contains(((BytesVector) values).getString(row));
        }

        @Override
        public String getViolationMessage() {
            return "is not one of the labels of the column's enum. Correct the file, or add the label";
        }
    }

    /** Restricts an integer that is stored as a decimal to an unsigned range of {@code bits} bits. */
    record Unsigned(int bits) implements Constraint {
        @Override
        public boolean allows(Vector values, int row) {
            DecimalVector numbers = (DecimalVector) values;
            return !numbers.isFinite(row)
                    || (numbers.get(row).signum() >= 0
                            && numbers.get(row).toBigInteger().bitLength() <= bits);
        }

        @Override
        public String getViolationMessage() {
            return "is outside the range of the column's %d unsigned bits. Correct the file, or widen the column"
                    .formatted(bits);
        }
    }

    /** Rejects sub-microsecond digits in a time or duration that the database parses from text, and would round. */
    record MicrosecondsInText() implements Constraint {
        private static final Pattern SUB_MICROSECOND_FRACTION = Pattern.compile("\\.\\d{6}0*+[1-9]");

        @Override
        public boolean allows(Vector values, int row) {
            return !SUB_MICROSECOND_FRACTION
                    .matcher(((BytesVector) values).getString(row))
                    .find();
        }

        @Override
        public String getViolationMessage() {
            return "has a finer fraction than the column keeps. Correct the file, or make the column text";
        }
    }

    /**
     * Requires year-first dates in text that the database parses, since its settings determine the order of other
     * dates.
     */
    record YearFirstInText() implements Constraint {
        private static final Pattern YEAR_NOT_FIRST = Pattern.compile("(?<![-/.:\\w])\\d{1,2}[-/. ]\\w{1,9}[-/. ]\\d");

        public static boolean allows(String text) {
            return !YEAR_NOT_FIRST.matcher(text).find();
        }

        @Override
        public boolean allows(Vector values, int row) {
            return allows(((BytesVector) values).getString(row));
        }

        @Override
        public String getViolationMessage() {
            return "has a date that could be read in several ways. Write it as YYYY-MM-DD";
        }
    }

    /** Requires times to be a multiple of {@code micros} microseconds. */
    record TimeResolution(long micros) implements Constraint {
        public static TimeResolution ofDigits(int fractionDigits) {
            return new TimeResolution(Math.powExact(10L, 6 - fractionDigits));
        }

        @Override
        public boolean allows(Vector values, int row) {
            return ((LongVector) values).get(row) % micros == 0;
        }

        @Override
        public String getViolationMessage() {
            return "has a finer fraction of a second than the column keeps. Raise the column's precision";
        }
    }

    record NoNul() implements Constraint {
        @Override
        public boolean allows(Vector values, int row) {
            return !((BytesVector) values).containsNul(row);
        }

        @Override
        public int findViolationInBulk(Vector values, int from, int to) {
            int row = from;
            while (row < to && (values.isNull(row) || allows(values, row))) {
                row++;
            }
            return row;
        }

        @Override
        public String getViolationMessage() {
            return "contains a NUL character, which the database cannot store in text. Remove it from the file";
        }
    }

    /** PostgreSQL's jsonb holds its strings as text. */
    record NoNulInJson() implements Constraint {
        private static final Pattern ESCAPED_NUL = Pattern.compile("(?<!\\\\)(?:\\\\\\\\)*+\\\\u0000");

        @Override
        public boolean allows(Vector values, int row) {
            String json = ((BytesVector) values).getString(row);
            return !json.contains("u0000") || !ESCAPED_NUL.matcher(json).find();
        }

        @Override
        public String getViolationMessage() {
            return "contains a NUL character, which jsonb cannot store. Remove it from the file, or make the column json";
        }
    }

    /** An escaped surrogate without its pair is valid JSON, but DuckDB's parser rejects it. */
    record PairedSurrogatesInJson() implements Constraint {
        /** Matches each escape, with a surrogate pair as one. Group 1 is an unpaired surrogate. */
        private static final Pattern ESCAPE = Pattern.compile("(?i)\\\\(?:ud[89ab]..\\\\ud[c-f]|(ud[89a-f])|.)");

        @Override
        public boolean allows(Vector values, int row) {
            String json = ((BytesVector) values).getString(row);
            return !json.contains("\\u") || ESCAPE.matcher(json).results().allMatch(escape -> escape.start(1) < 0);
        }

        @Override
        public String getViolationMessage() {
            return "has a \\u escape for an unpaired surrogate, which the database cannot store in JSON. Remove it from the file, or make the column text";
        }
    }

    record OnElements(Constraint elementConstraint) implements Constraint {
        @Override
        public boolean allows(Vector values, int row) {
            ListVector list = (ListVector) values;
            return IntStream.range(list.getStart(row), list.getEnd(row))
                    .allMatch(i -> list.getElements().isNull(i) || elementConstraint.allows(list.getElements(), i));
        }

        @Override
        public String getViolationMessage() {
            return "has an element that " + elementConstraint.getViolationMessage();
        }
    }

    record OnField(int index, Constraint fieldConstraint) implements Constraint {
        @Override
        public boolean allows(Vector values, int row) {
            Vector field = ((StructVector) values).getField(index);
            return field.isNull(row) || fieldConstraint.allows(field, row);
        }

        @Override
        public String getViolationMessage() {
            return "has a field that " + fieldConstraint.getViolationMessage();
        }
    }

    /** The column has a type of the destination's own, into which only NULL can be loaded. */
    record UnsupportedType(String typeName) implements Constraint {
        @Override
        public boolean allows(Vector values, int row) {
            return false;
        }

        @Override
        public String getViolationMessage() {
            return "cannot be loaded, because the type %s is not supported. Make the column text".formatted(typeName);
        }
    }

    /** Marks a column that is a string only because inference has found no non-blank value. */
    record AllBlank() implements Constraint {
        @Override
        public boolean allows(Vector values, int row) {
            return ((BytesVector) values).isBlank(row);
        }

        @Override
        public String getViolationMessage() {
            return "is the first value of its column";
        }
    }
}
