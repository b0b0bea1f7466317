package dev.lakeferry.connector.delta.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.parse.ValueFormatter;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.DecimalVector;
import dev.lakeferry.data.vector.DoubleVector;
import dev.lakeferry.data.vector.LongVector;
import dev.lakeferry.data.vector.Vector;
import dev.lakeferry.io.FormatException;
import java.math.BigDecimal;
import java.net.URLEncoder;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Formats and parses partition values as the Delta log stores them, and names partition directories. */
final class PartitionValues {
    /** The log stores the full value, so a directory name can be truncated. */
    private static final int MAX_NAME_PART_LENGTH = 100;

    private static final DateTimeFormatter TIMESTAMP_FORMAT =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);
    private static final DateTimeFormatter TIMESTAMP_PARSER = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
            .appendPattern("[XXX]")
            .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
            .toFormatter(Locale.ROOT);

    private PartitionValues() {}

    static @Nullable String formatValue(DataType type, Vector values, int row) {
        if (values.isNull(row)) {
            return null;
        }
        return switch (type) {
            case Scalar.TIMESTAMP -> formatLocalTimestamp((LongVector) values, row);
            case Scalar.TIMESTAMPTZ ->
                formatLocalTimestamp((LongVector) values, row).replace(' ', 'T') + "Z";
            case DataType.Decimal decimal ->
                ((DecimalVector) values).get(row).setScale(decimal.scale()).toPlainString();
            default -> ValueFormatter.formatValue(type, values, row);
        };
    }

    private static String formatLocalTimestamp(LongVector micros, int row) {
        return TIMESTAMP_FORMAT.format(
                Instant.EPOCH.plus(micros.get(row), ChronoUnit.MICROS).atOffset(ZoneOffset.UTC));
    }

    /**
     * Parses a value into a vector of one row. A timestamp without an offset is assumed to be UTC, because its writer's
     * time zone is not stored.
     */
    static Vector parse(DataType type, Optional<String> serialized) {
        Vector value = Vector.of(type, 1);
        value.setNull(0);
        try {
            serialized.ifPresent(text -> parseInto(type, text, value));
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new FormatException(
                    ErrorCode.DELTA_TABLE_UNREADABLE,
                    "its partition value '%s' is not a valid %s".formatted(serialized.orElseThrow(), type));
        }
        return value;
    }

    private static void parseInto(DataType type, String text, Vector output) {
        switch (output) {
            case BytesVector bytes -> bytes.put(0, text);
            case DecimalVector decimals -> decimals.set(0, new BigDecimal(text));
            case DoubleVector floats ->
                floats.set(0, type == Scalar.FLOAT32 ? Float.parseFloat(text) : Double.parseDouble(text));
            case LongVector longs ->
                longs.set(
                        0,
                        switch (type) {
                            case Scalar.BOOLEAN -> Boolean.parseBoolean(text) ? 1 : 0;
                            case Scalar.DATE -> LocalDate.parse(text).toEpochDay();
                            case Scalar.TIMESTAMP, Scalar.TIMESTAMPTZ ->
                                toEpochMicros(Instant.from(TIMESTAMP_PARSER.parse(text.replace(' ', 'T'))));
                            default -> Long.parseLong(text);
                        });
            default -> throw new IllegalArgumentException();
        }
    }

    private static long toEpochMicros(Instant time) {
        return TimeUnit.SECONDS.toMicros(time.getEpochSecond()) + time.getNano() / 1000;
    }

    static String formatDirectoryName(String column, @Nullable String value) {
        return escape(column) + "=" + (value == null ? "__HIVE_DEFAULT_PARTITION__" : escape(value)) + "/";
    }

    /** URL-encodes {@code text}, including a trailing dot, which Azure removes from directory names. */
    private static String escape(String text) {
        String escaped = URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("*", "%2A");
        return StringUtils.left(escaped, MAX_NAME_PART_LENGTH)
                .replaceFirst("%.?$", "")
                .replaceFirst("\\.$", "%2E");
    }
}
