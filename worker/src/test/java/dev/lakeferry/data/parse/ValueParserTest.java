package dev.lakeferry.data.parse;

import static dev.lakeferry.testkit.RandomTrials.runTrials;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.stream.DatePatterns;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.DecimalVector;
import dev.lakeferry.data.vector.DoubleVector;
import dev.lakeferry.data.vector.LongVector;
import dev.lakeferry.data.vector.Vector;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueParserTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " : ", textBlock = """
            boolean : Yes : true
            boolean : 0 : false
            boolean : maybe : INVALID_FORMAT
            int32 : 007 : 7
            int32 : -2147483648 : -2147483648
            int32 : 2147483648 : OUT_OF_RANGE
            int32 : 12.0 : 12
            int32 : 1.2e3 : 1200
            int32 : 12.5 : TOO_PRECISE
            int32 : 1,234 : AMBIGUOUS_NUMBER
            int32 : 1,234,567 : 1234567
            int32 : 1 234 : 1234
            int32 : 12,34,567 : INVALID_FORMAT
            int32 : - : INVALID_FORMAT
            int64 : -9223372036854775808 : -9223372036854775808
            int64 : 9223372036854775808 : OUT_OF_RANGE
            int64 : 18446744073709551617 : OUT_OF_RANGE
            decimal(5,2) : 999.9 : 999.90
            decimal(5,2) : 1000 : OUT_OF_RANGE
            decimal(5,2) : 1.005 : TOO_PRECISE
            decimal(5,2) : 1.5000 : 1.50
            decimal(2,2) : 0 : 0.00
            decimal(38,0) : 12345678901234567890 : 12345678901234567890
            float64 : 0.10000000000000001 : 0.1
            float64 : 0.1234567890123456789 : TOO_PRECISE
            float64 : 9007199254740993 : TOO_PRECISE
            float64 : 1e400 : OUT_OF_RANGE
            float64 : 1e-400 : OUT_OF_RANGE
            float64 : -inf : -Infinity
            float64 : 1d : INVALID_FORMAT
            float32 : 16777217 : TOO_PRECISE
            float32 : 0.1 : 0.1
            date : 2024-02-29 : 2024-02-29
            date : 2023-02-29 : INVALID_TEMPORAL
            date : 0000-00-00 : INVALID_TEMPORAL
            date : 2024/1/2 : 2024-01-02
            date : 25.01.2024 : 2024-01-25
            date : 1/25/2024 : 2024-01-25
            date : 2-jan-2024 : 2024-01-02
            date : January 2, 2024 : 2024-01-02
            date : 01/02/2024 : AMBIGUOUS_DATE
            date : 01/02/24 : INVALID_TEMPORAL
            date : 2024-01-02 00:00:00 : 2024-01-02
            date : 2024-01-02 00:00:01 : HAS_TIME
            time : 12:05 AM : 00:05:00
            time : 24:00:01 : INVALID_TEMPORAL
            time : 10:00:00+01 : HAS_OFFSET
            timestamp : 1969-12-31 23:59:59.999999 : 1969-12-31T23:59:59.999999
            timestamp : 2024-01-02T10:00:00.1234560 : 2024-01-02T10:00:00.123456
            timestamp : 2024-01-02T10:00:00.1234567 : FINER_THAN_MICROSECONDS
            timestamp : 2024-01-02T10:00:00.123456000000 : 2024-01-02T10:00:00.123456
            timestamp : 2024-01-02T10:00:00.123456000001 : FINER_THAN_MICROSECONDS
            timestamp : Jan\u00A02,\u00A02024,\u00A01:05\u202FPM : 2024-01-02T13:05:00
            timestamp : 2\u00A0Jan\u00A02024\u202F13:05 : 2024-01-02T13:05:00
            time : 12:05:01\u00A0am : 00:05:01
            timestamptz : /Date(1932192437123)/ : 2031-03-25T08:07:17.123Z
            timestamptz : \\/Date(1932192437123-0530)\\/ : 2031-03-25T08:07:17.123Z
            timestamptz : /Date(-1)/ : 1969-12-31T23:59:59.999Z
            timestamptz : /Date(1+9900)/ : INVALID_TEMPORAL
            timestamp : /Date(0+0200)/ : HAS_OFFSET
            timestamp : 2024-01-02T10:00:00Z : 2024-01-02T10:00:00
            timestamp : 2024-01-02T10:00:00+02:00 : HAS_OFFSET
            timestamptz : 2024-01-02 10:00:00 : 2024-01-02T10:00:00Z
            timestamptz : 2024-01-02 1:00:00 PM -0530 : 2024-01-02T18:30:00Z
            timestamptz : 2024-01-02T10:00:00+25:00 : INVALID_TEMPORAL
            uuid : 123E4567-E89B-12D3-A456-426614174000 : 123e4567-e89b-12d3-a456-426614174000
            uuid : 1-1-1-1-1 : INVALID_FORMAT
            json : {"a": [1]} : {"a": [1]}
            json : {"a": 1} 2 : INVALID_FORMAT
            json : "open : INVALID_FORMAT
            """)
    void parsesOrRejectsValue(String type, String text, String expected) {
        assertThat(parse(DataType.parse(type), text, ValueFormat.DEFAULT)).hasToString(expected);
    }

    @Test
    void rejectsLocalTimeInDstGapOrOverlap() {
        ValueFormat paris =
                new ValueFormat(null, null, List.of(), ZoneId.of("Europe/Paris"), ValueFormat.Literals.DEFAULT, null);
        assertThat(parse(DataType.Scalar.TIMESTAMPTZ, "2024-07-01 12:00", paris))
                .hasToString("2024-07-01T10:00:00Z");
        assertThat(parse(DataType.Scalar.TIMESTAMPTZ, "2024-03-31 02:30", paris))
                .isEqualTo(ParseResult.AMBIGUOUS_LOCAL_TIME);
        assertThat(parse(DataType.Scalar.TIMESTAMPTZ, "2024-10-27 02:30", paris))
                .isEqualTo(ParseResult.AMBIGUOUS_LOCAL_TIME);
    }

    @Test
    void resolvesAmbiguityWithOptions() {
        ValueFormat german = new ValueFormat(
                ',',
                null,
                List.of(DatePatterns.parse("dd/MM/yyyy")),
                ZoneOffset.UTC,
                ValueFormat.Literals.DEFAULT,
                null);
        assertThat(parse(DataType.Scalar.FLOAT64, "1,234", german)).isEqualTo(1.234);
        assertThat(parse(DataType.Scalar.FLOAT64, "1.234", german)).isEqualTo(1234.0);
        assertThat(parse(DataType.Scalar.FLOAT64, "1.5", german)).isEqualTo(ParseResult.INVALID_FORMAT);
        assertThat(parse(DataType.Scalar.DATE, "01/02/2024", german)).hasToString("2024-02-01");
        assertThat(parse(DataType.Scalar.DATE, "02/25/2024", german)).isEqualTo(ParseResult.INVALID_TEMPORAL);
        assertThat(parse(DataType.Scalar.DATE, "31/02/2024", german)).isEqualTo(ParseResult.INVALID_TEMPORAL);
    }

    @Test
    void roundTripsEveryDouble() {
        runTrials(1, 5000, random -> {
            double value =
                    random.nextBoolean() ? Double.longBitsToDouble(random.nextLong()) : random.nextGaussian() * 1000;
            assertThat(parse(DataType.Scalar.FLOAT64, Double.toString(value), ValueFormat.DEFAULT))
                    .isEqualTo(Double.valueOf(value));
            if (Double.isFinite(value)) {
                String seventeenDigits = new BigDecimal(value)
                        .round(new MathContext(17, RoundingMode.HALF_EVEN))
                        .toString();
                assertThat(parse(DataType.Scalar.FLOAT64, seventeenDigits, ValueFormat.DEFAULT))
                        .isEqualTo(value);
            }
        });
    }

    @Test
    void acceptsDoubleOnlyIfLossless() {
        runTrials(2, 5000, random -> {
            BigDecimal number = BigDecimal.valueOf(
                    random.nextLong(PowersOfTen.getPower(random.nextInt(14, 19))), random.nextInt(25));
            double nearest = Double.parseDouble(number.toString());
            boolean isLossless = new BigDecimal(nearest)
                                    .round(new MathContext(number.precision(), RoundingMode.HALF_EVEN))
                                    .compareTo(number)
                            == 0
                    || BigDecimal.valueOf(nearest).compareTo(number) == 0;
            assertThat(parse(DataType.Scalar.FLOAT64, number.toPlainString(), ValueFormat.DEFAULT))
                    .isEqualTo(isLossless ? nearest : ParseResult.TOO_PRECISE);
        });
    }

    @Test
    void matchesJdkOnInstants() {
        runTrials(3, 3000, random -> {
            Instant instant = Instant.ofEpochSecond(
                    random.nextLong(-60_000_000_000L, 250_000_000_000L), random.nextInt(1_000_000) * 1000L);
            String text = DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                    instant.atOffset(ZoneOffset.ofTotalSeconds(900 * random.nextInt(-48, 56))));
            assertThat(parse(DataType.Scalar.TIMESTAMPTZ, text, ValueFormat.DEFAULT))
                    .isEqualTo(instant);
        });
    }

    @Test
    void validatesMonthLengths() {
        runTrials(5, 5000, random -> {
            YearMonth month = YearMonth.of(
                    random.nextBoolean() ? 100 * random.nextInt(1, 100) : random.nextInt(1, 10_000),
                    random.nextInt(1, 13));
            assertThat(parse(DataType.Scalar.DATE, month.atEndOfMonth().toString(), ValueFormat.DEFAULT))
                    .isEqualTo(month.atEndOfMonth().toString());
            assertThat(parse(DataType.Scalar.DATE, month + "-" + (month.lengthOfMonth() + 1), ValueFormat.DEFAULT))
                    .isEqualTo(ParseResult.INVALID_TEMPORAL);
        });
    }

    @Test
    void matchesJdkRoundingAtPowersOfTwoAndMidpoints() {
        runTrials(6, 20_000, random -> {
            double near = Math.scalb(
                    1 + random.nextInt(-3, 4) * Math.ulp(0.5) + random.nextInt(2) * random.nextDouble(),
                    random.nextInt(-12, 59));
            String text = new BigDecimal(near)
                    .add(new BigDecimal(Math.ulp(near) * random.nextInt(3) / 4))
                    .round(new MathContext(random.nextInt(16, 19)))
                    .toPlainString();
            assertThat(parse(DataType.Scalar.FLOAT64, text, ValueFormat.DEFAULT))
                    .as(text)
                    .isIn(Double.parseDouble(text), ParseResult.TOO_PRECISE);
        });
    }

    @Test
    void neverThrows() {
        runTrials(4, 5000, random -> {
            List<String> fragments = List.of(
                    "0", "1", "12", "2024", "-", "+", ".", ",", "/", ":", " ", "e", "T", "Z", "Jan", "pm", "\u00A0",
                    "€", "'");
            String text = random.ints(random.nextInt(1, 12), 0, fragments.size())
                    .mapToObj(fragments::get)
                    .collect(joining());
            Stream.concat(
                            Arrays.stream(DataType.Scalar.values()),
                            Stream.of(new DataType.Numeric(), new DataType.Decimal(10, 2)))
                    .forEach(type ->
                            assertThat(parse(type, text, ValueFormat.DEFAULT)).isNotNull());
        });
    }

    /** Returns the parsed value, or the {@link ParseResult} that gives the reason for the failure. */
    private static Object parse(DataType type, String text, ValueFormat notation) {
        Column column = new Column("c", type, Column.TypeSource.DECLARED, List.of());
        Batch batch = new Batch(new Schema(List.of(column)), 1);
        byte[] bytes = text.getBytes(UTF_8);
        ParseResult result = ValueParser.create(batch.getVector(0), column, notation, LocaleHints::new)
                .parse(bytes, 0, bytes.length, 0);
        return result == ParseResult.SUCCESS ? valueOf(type, batch.getVector(0)) : result;
    }

    private static Object valueOf(DataType type, Vector values) {
        return switch (values) {
            case DecimalVector decimals -> decimals.get(0);
            case DoubleVector floats when type == DataType.Scalar.FLOAT32 -> (float) floats.get(0);
            case DoubleVector doubles -> doubles.get(0);
            case LongVector longs when type == DataType.Scalar.INT32 || type == DataType.Scalar.INT64 -> longs.get(0);
            case LongVector longs
            when type == DataType.Scalar.TIMESTAMPTZ -> Instant.EPOCH.plus(longs.get(0), ChronoUnit.MICROS);
            default -> ValueFormatter.formatValue(type, values, 0);
        };
    }
}
