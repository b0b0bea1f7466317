package dev.lakeferry.data.parse;

import static dev.lakeferry.testkit.RandomTrials.runTrials;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.DecimalVector;
import dev.lakeferry.data.vector.DoubleVector;
import dev.lakeferry.data.vector.TokenVector;
import dev.lakeferry.data.vector.UuidVector;
import dev.lakeferry.data.vector.Vector;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the column loops to the results of the general parsers. */
class ColumnParserTest {
    private static final int ROW_COUNT = 24;
    private static final String NOISE = "0019-+.,:/ TZeag\t\u00E9";

    private record Outcome(List<Object> values, Set<String> hints, boolean hasAssumedPoint) {}

    @Test
    void parsesNumbersLikeGeneralParser() {
        List<DataType> types = List.of(
                Scalar.INT32,
                Scalar.INT64,
                Scalar.FLOAT32,
                Scalar.FLOAT64,
                new DataType.Numeric(),
                new DataType.Decimal(5, 2),
                new DataType.Decimal(18, 0),
                new DataType.Decimal(38, 9),
                new DataType.Decimal(38, 20));
        runTrials(1, 6000, random -> {
            String mark = pick(random, ".", ".", ",");
            compareParsers(
                    random,
                    types.get(random.nextInt(types.size())),
                    r -> generateNumber(r).replace(".", mark));
        });
    }

    @Test
    void acceptsExactlyTheDoublesThatPreserveTheirDigits() {
        runTrials(7, 30_000, random -> {
            double near = pick(random, random.nextDouble(), 1.0, 0.5, 0.93)
                    * Math.pow(pick(random, 2, 10), random.nextInt(-30, 20));
            BigDecimal exact = new BigDecimal(near)
                    .add(new BigDecimal(Math.ulp(near) * pick(random, 0, 0, -1, 1, 2) / 4))
                    .round(new MathContext(random.nextInt(12, 21)));
            String value = pick(random, exact.toString(), exact.toPlainString());
            double nearest = Double.parseDouble(value);
            boolean isPreserved = exact.compareTo(BigDecimal.valueOf(nearest)) == 0
                    || exact.compareTo(new BigDecimal(nearest)
                                    .round(new MathContext(new BigDecimal(value).precision(), RoundingMode.HALF_EVEN)))
                            == 0;
            DoubleVector output = (DoubleVector) Vector.of(Scalar.FLOAT64, 1);
            ColumnParser parser = new ColumnParser(
                    createColumn(new BytesVector(1), List.of(value)),
                    output,
                    new Column("c", Scalar.FLOAT64, Column.TypeSource.DECLARED, List.of()),
                    ValueFormat.DEFAULT.toCanonical(),
                    LocaleHints::new);

            assertThat(parser.parseCanonicalRows(0, 1) == 1 || parser.parse(0) == ParseResult.SUCCESS)
                    .as(value)
                    .isEqualTo(isPreserved);
            assertThat(output.get(0)).as(value).isEqualTo(nearest);
        });
    }

    @Test
    void parsesTimesLikeGeneralParser() {
        runTrials(2, 4000, random -> {
            Scalar type = pick(random, Scalar.DATE, Scalar.TIME, Scalar.TIMESTAMP, Scalar.TIMESTAMPTZ);
            compareParsers(random, type, r -> switch (r.nextInt(4) == 0
                    ? pick(r, Scalar.DATE, Scalar.TIME, Scalar.TIMESTAMPTZ)
                    : type) {
                case DATE -> generateDate(r);
                case TIME -> generateTime(r);
                case TIMESTAMP -> generateDate(r) + pick(r, "T", " ") + generateTime(r);
                default ->
                    generateDate(r)
                            + pick(r, "T", " ")
                            + generateTime(r)
                            + pick(r, "", "Z", "Z", "+00", "-00:00", "+0530", "-08", "+18:00", "+18:01", "+01:60");
            });
        });
    }

    @Test
    void parsesYearLastDatesLikeGeneralParser() {
        runTrials(5, 1500, random -> {
            Scalar type = pick(random, Scalar.DATE, Scalar.TIMESTAMP);
            String replacement = pick(random, "$3.$2.$1", "$2/$3/$1", "$3/$2/$1");
            compareParsers(
                    random,
                    type,
                    r -> generateDate(r).replaceAll("(.*)-(.*)-(.*)", r.nextInt(30) == 0 ? "$2.$3.$1" : replacement)
                            + (type == Scalar.DATE ? "" : " " + generateTime(r)));
        });
    }

    @Test
    void findsSameEvidenceWithCachedPatterns() {
        NumberReader numbers = new NumberReader(
                ValueFormat.DEFAULT.withGroupingPointAllowed(), Column.TypeSource.DECLARED, LocaleHints::new);
        TimeReader times = new TimeReader(ValueFormat.DEFAULT, LocaleHints::new);
        runTrials(6, 5000, random -> {
            String value = mutate(
                    random,
                    pick(
                            random,
                            generateNumber(random),
                            "1.23",
                            "-1,23",
                            "+1.234.567.89",
                            "12 345,6",
                            "1/2/2024",
                            "13.01.2024"));
            String similar = value.chars()
                    .mapToObj(c -> Character.isDigit(c) ? pick(random, "0", "1", "9") : Character.toString(c))
                    .collect(joining());
            byte[] first = mutate(random, value + "1").getBytes(UTF_8);
            byte[] second = (similar + "1").getBytes(UTF_8);
            DigitPatternCache cache = new DigitPatternCache();
            if (first.length > 0
                    && cache.addPattern(first, 0, first.length)
                    && !cache.addPattern(second, 0, second.length)) {
                assertThat(numbers.detectDecimalHint(second, 0, second.length))
                        .isEqualTo(numbers.detectDecimalHint(first, 0, first.length));
                assertThat(numbers.isNumber(second, 0, second.length))
                        .isEqualTo(numbers.isNumber(first, 0, first.length));
            }
            byte[] date = similar.getBytes(UTF_8);
            assertThat(TimeReader.mayBeYearLast(date, 0, date.length)
                            || times.detectDateOrder(date, 0, date.length).isEmpty())
                    .isTrue();
            assertThat(NumberReader.mayStartNumber(second[0]) || !numbers.isNumber(second, 0, second.length))
                    .isTrue();
        });
    }

    @Test
    void parsesBooleansAndUuidsLikeGeneralParser() {
        runTrials(3, 300, random -> {
            compareParsers(random, Scalar.BOOLEAN, r -> pick(r, "true", "false", "TRUE", "t", "0", "no", "1"));
            compareParsers(random, Scalar.UUID, r -> new UUID(r.nextLong(), r.nextLong()).toString());
        });
    }

    @Test
    void validatesJsonLikeGeneralParser() {
        runTrials(
                8,
                1000,
                random -> compareParsers(random, Scalar.JSON, r -> {
                    String value = pick(
                            r,
                            "{\"a\":[1,-0.5e3,true,null],\"b\":{\"c\":\"d\"}}",
                            "[[],{},\"a\\n\",false]",
                            "{\"a\": 1}",
                            "[1][2]",
                            "12");
                    return r.nextInt(10) == 0 ? value.substring(0, r.nextInt(1, value.length())) : value;
                }));
    }

    @Test
    void parsesUuidsLikeJdk() {
        runTrials(4, 2000, random -> {
            String text = mutate(random, new UUID(random.nextLong(), random.nextLong()).toString());
            String written = pick(random, text, text.toUpperCase(Locale.ROOT));
            BytesVector column = createColumn(new BytesVector(1), List.of(written));
            Vector output = Vector.of(Scalar.UUID, 1);
            ParseResult result = new UuidParser((UuidVector) output).parse(column.getBytes(), 0, column.getEnd(0), 0);
            assertThat(result == ParseResult.SUCCESS)
                    .as(written)
                    .isEqualTo(text.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}"));
            if (result == ParseResult.SUCCESS) {
                assertThat(ValueFormatter.formatValue(Scalar.UUID, output, 0))
                        .isEqualTo(UUID.fromString(text).toString());
            }
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            INT64       | -123456789012345678
            FLOAT64     | -152.91280660361733
            FLOAT64     | 0.012345678901234567
            FLOAT64     | 1.234
            FLOAT64     | 1234,5
            FLOAT32     | 2.5
            BOOLEAN     | false
            DATE        | 2024-12-31
            TIME        | 23:59:59.5
            TIMESTAMP   | 2024-12-31 23:59:59.123456
            TIMESTAMPTZ | 2024-12-31T23:59:59.1234560-08:00
            UUID        | 123e4567-e89b-12d3-a456-426614174000
            """)
    void acceptsCanonicalFormatAfterFirstValue(Scalar type, String value) {
        BytesVector text = createColumn(new BytesVector(3), List.of(value, value, value));
        LocaleHints localeHints = new LocaleHints();
        localeHints.observe(text, 3, ValueFormat.DEFAULT);
        ColumnParser parser = new ColumnParser(
                text,
                Vector.of(type, 3),
                new Column("c", type, Column.TypeSource.PROVISIONAL, List.of()),
                ValueFormat.DEFAULT,
                () -> localeHints);

        assertThat(parser.parse(0)).isEqualTo(ParseResult.SUCCESS);
        assertThat(parser.parseCanonicalRows(1, 3)).isEqualTo(3);
    }

    private static void compareParsers(Random random, DataType type, Function<Random, String> generator) {
        boolean isClean = random.nextBoolean();
        List<String> values = Stream.generate(() -> generator.apply(random))
                .map(value -> isClean ? value : mutate(random, value))
                .limit(ROW_COUNT)
                .toList();
        BytesVector text =
                createColumn(random.nextInt(4) == 0 ? new TokenVector(ROW_COUNT) : new BytesVector(ROW_COUNT), values);
        for (int row = 0; row < ROW_COUNT; row++) {
            if (random.nextInt(10) == 0) {
                text.setNull(row);
            } else if (text instanceof TokenVector tokens && (random.nextBoolean() || text.isBlank(row))) {
                tokens.markString(row);
            }
        }
        Column column = new Column("c", type, pick(random, Column.TypeSource.values()), List.of());
        ValueFormat format = generateFormat(random, values);
        List<String> storedHints = pick(random, List.of(), List.of(), List.of("decimal-comma", "non-utc-offset"));
        LocaleHints localeHints = new LocaleHints();
        localeHints.observe(text, random.nextBoolean() ? ROW_COUNT : 1, format);
        LocaleHints otherColumn = new LocaleHints();
        otherColumn.observe(createColumn(new BytesVector(1), List.of(pick(random, "1", "1,5", "1.5"))), 1, format);
        LocaleHints.shareAcrossFile(List.of(localeHints, otherColumn));

        assertThat(parseColumn(text, column, format.withHints(new FormatHints(storedHints)), localeHints, true))
                .as("%s of %s", column, values)
                .isEqualTo(
                        parseColumn(text, column, format.withHints(new FormatHints(storedHints)), localeHints, false));
    }

    /** Without {@code usesLoops}, each value has a new parser, so that no earlier value affects it. */
    private static Outcome parseColumn(
            BytesVector text, Column column, ValueFormat format, LocaleHints localeHints, boolean usesLoops) {
        Vector output = Vector.of(column.type(), ROW_COUNT);
        ColumnParser parser = new ColumnParser(text, output, column, format, () -> localeHints);
        List<Object> values = new ArrayList<>();
        int canonicalEnd = 0;
        for (int row = 0; row < ROW_COUNT; row++) {
            if (!usesLoops) {
                parser = new ColumnParser(text, output, column, format, () -> localeHints);
            } else if (row >= canonicalEnd) {
                canonicalEnd = parser.parseCanonicalRows(row, ROW_COUNT);
            }
            ParseResult result = row < canonicalEnd ? ParseResult.SUCCESS : parser.parse(row);
            values.add(result == ParseResult.SUCCESS ? describeValue(column.type(), output, row) : result);
        }
        Set<String> hints = format.hints().getNewHints();
        format.hints().addDecimalComma();
        return new Outcome(values, hints, format.hints().hasConflictingDecimalMarks());
    }

    private static String describeValue(DataType type, Vector values, int row) {
        if (values.isNull(row)) {
            return "NULL";
        }
        return ValueFormatter.formatValue(type, values, row)
                + (values instanceof DecimalVector decimals && decimals.isCompact(row) ? " compact" : "");
    }

    private static BytesVector createColumn(BytesVector text, List<String> values) {
        for (int row = 0; row < values.size(); row++) {
            text.put(row, values.get(row));
        }
        text.reserve(2 * Long.BYTES);
        return text;
    }

    private static ValueFormat generateFormat(Random random, List<String> values) {
        LiteralMatcher nulls = random.nextInt(4) == 0 ? new LiteralMatcher(values.subList(3, 5)) : LiteralMatcher.NONE;
        LiteralMatcher trueValues =
                random.nextInt(4) == 0 ? new LiteralMatcher(values.subList(5, 7)) : LiteralMatcher.NONE;
        ValueFormat format = new ValueFormat(
                pick(random, null, null, null, '.', ','),
                pick(random, null, null, null, null, '.', ',', ' '),
                List.of(),
                pick(random, null, null, ZoneId.of("UTC"), ZoneId.of("+05:30"), ZoneId.of("Europe/Berlin")),
                new ValueFormat.Literals(trueValues, LiteralMatcher.NONE, nulls),
                null);
        for (ValueFormat.Option option : ValueFormat.Option.values()) {
            format = random.nextInt(5) == 0 ? format.withOption(option) : format;
        }
        return format;
    }

    private static String generateNumber(Random random) {
        String magnitude = switch (random.nextInt(8)) {
            case 0 -> generateDigits(random, 20);
            case 1 ->
                pick(
                        random,
                        "0",
                        "0.0",
                        "2147483647",
                        "2147483648",
                        "999.99",
                        "1000",
                        "9007199254740993",
                        "999999999999999999");
            case 2 ->
                BigDecimal.valueOf(random.nextDouble() * Math.pow(10, random.nextInt(-3, 17)))
                        .toPlainString();
            case 3 -> generateDigits(random, 18) + "." + generateDigits(random, 19);
            case 4 -> generateDigits(random, 9);
            case 5 -> "0." + "0".repeat(random.nextInt(9)) + generateDigits(random, 19);
            default -> generateDigits(random, 4) + "." + generateDigits(random, 4);
        };
        return pick(random, "", "", "-") + magnitude;
    }

    private static String generateDigits(Random random, int maxLength) {
        return random.ints(random.nextInt(1, maxLength + 1), 0, 10)
                .mapToObj(Integer::toString)
                .collect(joining());
    }

    private static String generateDate(Random random) {
        return pick(
                        random, "0000", "0001", "1900", "1949", "1950", "1969", "2000", "2023", "2024", "2049", "2050",
                        "9999")
                + "-"
                + formatTwoDigits(pick(random, 2, random.nextInt(14))) + "-"
                + formatTwoDigits(pick(random, random.nextInt(33), random.nextInt(28, 32)));
    }

    private static String generateTime(Random random) {
        return formatTwoDigits(random.nextInt(25)) + ":" + formatTwoDigits(random.nextInt(61)) + ":"
                + formatTwoDigits(random.nextInt(61))
                + pick(random, "", "", "." + generateDigits(random, 6), "." + generateDigits(random, 18), ".123456000");
    }

    private static String formatTwoDigits(int value) {
        return Integer.toString(100 + value).substring(1);
    }

    private static String mutate(Random random, String value) {
        int index = random.nextInt(value.length());
        char noise = NOISE.charAt(random.nextInt(NOISE.length()));
        return switch (random.nextInt(8)) {
            case 0 -> value.substring(0, index);
            case 1 -> value + noise;
            case 2 -> value.substring(0, index) + noise + value.substring(index);
            case 3, 4 -> value.substring(0, index) + noise + value.substring(index + 1);
            default -> value;
        };
    }

    @SafeVarargs
    private static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
