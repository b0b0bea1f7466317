package dev.lakeferry.bench;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One way in which a CSV file, or the way that it is read, differs from the plain case. */
enum CsvVariant {
    CRLF,
    SEMICOLON,
    /** Every field except NULL is quoted. */
    QUOTED,
    /** A quarter of the fields after the first column are NULL. */
    NULLS,
    /** The file is plain, and Lakeferry infers fractions as decimals. */
    DECIMALS,
    /** Timestamps have whole-hour offsets instead of {@code Z}. */
    OFFSETS;

    /** Formats the values of {@link TableGenerator#generateRow}, with the line terminator. */
    String formatRow(List<Object> values) {
        long id = (Long) values.getFirst();
        return joinFields(IntStream.range(0, values.size()).mapToObj(column -> switch (values.get(column)) {
            case Object _
            when this == NULLS && column > 0 && new SplittableRandom(id * values.size() + column).nextInt(4) == 0 -> "";
            case Instant time
            when this == OFFSETS ->
                DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time.atOffset(ZoneOffset.ofHours((int) (id % 24) - 11)));
            case Object value -> value.toString();
        }));
    }

    /** Joins {@code fields}, which are already quoted where plain CSV requires it, and appends the line terminator. */
    String joinFields(Stream<String> fields) {
        return fields.map(field ->
                        this != QUOTED || field.isEmpty() || field.startsWith("\"") ? field : '"' + field + '"')
                .collect(joining(this == SEMICOLON ? ";" : ",", "", this == CRLF ? "\r\n" : "\n"));
    }

    /** Returns the fields that the Stream's {@code files} needs, each with a leading comma. */
    String getStreamOptions() {
        return switch (this) {
            case SEMICOLON -> ", csv: {delimiter: ';'}";
            case DECIMALS -> ", prefersDecimal: true";
            default -> "";
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
