package dev.lakeferry.data.parse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.LongVector;
import dev.lakeferry.data.vector.TemporalInfinity;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Pattern;

/** Parses into a date, time, timestamp or timestamptz column. */
final class TimeParser implements ValueParser {
    private static final Pattern EXTENDED_YEAR = Pattern.compile("([-+]\\d{4,}|0000)-");

    private final LongVector values;
    private final DataType.Scalar type;
    private final Column.TypeSource typeSource;
    private final TimeReader reader;
    private final ZoneId zone;
    private final FormatHints hints;
    /**
     * Whether {@link #zone} is known to apply: the Stream sets it, or the type is declared and no earlier value
     * contradicts UTC.
     */
    private final boolean isZoneKnown;

    private final boolean hasDatePatterns;
    private final boolean truncatesFractions;

    private boolean hasHintedOffset;
    private boolean hasHintedMissingOffset;

    TimeParser(LongVector values, Column column, TimeReader reader, ValueFormat valueFormat) {
        this.values = values;
        this.type = (DataType.Scalar) column.type();
        this.typeSource = column.typeSource();
        this.reader = reader;
        this.zone = requireNonNullElse(valueFormat.zone(), ZoneOffset.UTC).normalized();
        this.hints = valueFormat.hints();
        this.hasDatePatterns = !valueFormat.datePatterns().isEmpty();
        this.truncatesFractions = valueFormat.hasOption(ValueFormat.Option.TRUNCATE_TIMESTAMPS);
        this.isZoneKnown =
                valueFormat.zone() != null || (typeSource == Column.TypeSource.DECLARED && !hints.expectsOffset());
    }

    @Override
    public ParseResult parse(byte[] bytes, int from, int to, int row) {
        ParseResult result = reader.read(bytes, from, to);
        if (result != ParseResult.SUCCESS) {
            if (typeSource == Column.TypeSource.PROVISIONAL) {
                return result;
            }
            String text = new String(bytes, from, Math.min(to - from, 40), UTF_8);
            if (typeSource != Column.TypeSource.DECLARED || !reader.readDotNetDate(text)) {
                return parseSpecialValue(text, row) ? ParseResult.SUCCESS : result;
            }
        }
        if (reader.hasDate() == (type == DataType.Scalar.TIME)) {
            return ParseResult.INVALID_TEMPORAL;
        }
        return switch (type) {
            case DATE -> storeDate(row);
            case TIME -> storeTime(row);
            case TIMESTAMP -> storeTimestamp(row);
            default -> storeInstant(row);
        };
    }

    @Override
    public int parseCanonicalInBulk(BytesVector text, int from, int to) {
        if (hasDatePatterns) {
            return from;
        }
        return switch (type) {
            case DATE -> parseDatesInBulk(text, from, to);
            case TIME -> parseTimesInBulk(text, from, to);
            default -> parseTimestampsInBulk(text, from, to);
        };
    }

    private int parseDatesInBulk(BytesVector text, int from, int to) {
        byte[] bytes = text.getBytes();

        for (int row = from; row < to; row++) {
            if (text.isNull(row)) {
                values.setNull(row);
                continue;
            }
            int start = text.getStart(row);
            int end = text.getEnd(row);
            long epochDay = end - start == CanonicalTimes.DATE_LENGTH
                    ? reader.parseCanonicalDate(bytes, start)
                    : CanonicalTimes.INVALID;
            if (epochDay == CanonicalTimes.INVALID) {
                return row;
            }
            values.set(row, epochDay);
        }
        return to;
    }

    private int parseTimesInBulk(BytesVector text, int from, int to) {
        byte[] bytes = text.getBytes();

        for (int row = from; row < to; row++) {
            if (text.isNull(row)) {
                values.setNull(row);
                continue;
            }
            int start = text.getStart(row);
            int end = text.getEnd(row);
            if (end - start < CanonicalTimes.TIME_LENGTH
                    || !CanonicalNumbers.isReadable(bytes, end)
                    || CanonicalTimes.findTimeEnd(bytes, start, end) != end) {
                return row;
            }
            long microOfDay = CanonicalTimes.parseTime(bytes, start, end, truncatesFractions);
            if (microOfDay == CanonicalTimes.INVALID) {
                return row;
            }
            values.set(row, microOfDay);
        }
        return to;
    }

    private int parseTimestampsInBulk(BytesVector text, int from, int to) {
        byte[] bytes = text.getBytes();
        long impliedOffset = getImpliedOffset();
        for (int row = from; row < to; row++) {
            if (text.isNull(row)) {
                values.setNull(row);
                continue;
            }
            int start = text.getStart(row);
            int end = text.getEnd(row);
            int timeStart = start + CanonicalTimes.DATE_LENGTH + 1;
            if (end - timeStart < CanonicalTimes.TIME_LENGTH
                    || !CanonicalNumbers.isReadable(bytes, end)
                    || (bytes[timeStart - 1] != 'T' && bytes[timeStart - 1] != ' ')) {
                return row;
            }
            int timeEnd = CanonicalTimes.findTimeEnd(bytes, timeStart, end);
            long epochDay = reader.parseCanonicalDate(bytes, start);
            long microOfDay = CanonicalTimes.parseTime(bytes, timeStart, timeEnd, truncatesFractions);
            long offsetSeconds = timeEnd == end ? impliedOffset : parseExplicitOffset(bytes, timeEnd, end);
            if (Math.min(epochDay, Math.min(microOfDay, offsetSeconds)) == CanonicalTimes.INVALID) {
                return row;
            }
            values.set(
                    row,
                    epochDay * TimeReader.MICROS_PER_DAY + microOfDay - offsetSeconds * TimeReader.MICROS_PER_SECOND);
        }
        return to;
    }

    /** Returns the offset in seconds of all timestamps that have none, or {@link CanonicalTimes#INVALID} if {@link #parse} must decide. */
    private long getImpliedOffset() {
        if (type == DataType.Scalar.TIMESTAMP) {
            return 0;
        }
        return hasHintedMissingOffset && zone instanceof ZoneOffset fixed
                ? fixed.getTotalSeconds()
                : CanonicalTimes.INVALID;
    }

    private long parseExplicitOffset(byte[] bytes, int from, int to) {
        long seconds = CanonicalTimes.parseOffset(bytes, from, to);
        return type == DataType.Scalar.TIMESTAMPTZ && (hasHintedOffset || seconds == 0)
                ? seconds
                : CanonicalTimes.INVALID;
    }

    /**
     * Parses infinity, 24:00:00 and extended years in Lakeferry's canonical format. Databases have these, but they are
     * too rare in files to infer a temporal type.
     */
    private boolean parseSpecialValue(String text, int row) {
        if (type == DataType.Scalar.TIME) {
            values.set(row, TimeReader.MICROS_PER_DAY);
            return text.equals("24:00:00");
        }
        if (text.equals("infinity") || text.equals("-infinity")) {
            values.set(row, (text.startsWith("-") ? -1 : 1) * TemporalInfinity.getPositiveInfinity(type));
            return true;
        }
        if (!EXTENDED_YEAR.matcher(text).lookingAt()) {
            return false;
        }
        try {
            Instant time = switch (type) {
                case DATE -> LocalDate.parse(text).atStartOfDay().toInstant(ZoneOffset.UTC);
                case TIMESTAMP -> LocalDateTime.parse(text).toInstant(ZoneOffset.UTC);
                default -> Instant.parse(text);
            };
            values.set(
                    row,
                    type == DataType.Scalar.DATE
                            ? Math.toIntExact(Math.floorDiv(time.getEpochSecond(), 86_400))
                            : Math.addExact(
                                    Math.multiplyExact(time.getEpochSecond(), TimeReader.MICROS_PER_SECOND),
                                    time.getNano() / 1000));
            return time.getNano() % 1000 == 0;
        } catch (DateTimeException | ArithmeticException e) {
            return false;
        }
    }

    private ParseResult storeDate(int row) {
        values.set(row, reader.getEpochDay());
        boolean isLossless =
                typeSource != Column.TypeSource.PROVISIONAL && reader.getMicroOfDay() == 0 && !reader.hasOffset();
        return !reader.hasTime() || isLossless ? ParseResult.SUCCESS : ParseResult.HAS_TIME;
    }

    private ParseResult storeTime(int row) {
        values.set(row, reader.getMicroOfDay());
        // 10:15 may be a score or a duration.
        if (typeSource == Column.TypeSource.PROVISIONAL && !reader.hasSeconds()) {
            return ParseResult.INVALID_TEMPORAL;
        }
        return reader.hasOffset() ? ParseResult.HAS_OFFSET : ParseResult.SUCCESS;
    }

    private ParseResult storeTimestamp(int row) {
        values.set(row, reader.getLocalMicros());
        // An offset is redundant if it equals that of the Stream's zone.
        return !reader.hasOffset()
                        || (typeSource != Column.TypeSource.PROVISIONAL && isZoneKnown && matchesZoneOffset())
                ? ParseResult.SUCCESS
                : ParseResult.HAS_OFFSET;
    }

    private boolean matchesZoneOffset() {
        List<ZoneOffset> offsets = getValidOffsets();
        return offsets.size() == 1 && offsets.getFirst().getTotalSeconds() == reader.getOffsetSeconds();
    }

    private ParseResult storeInstant(int row) {
        int offset = reader.getOffsetSeconds();
        if (!reader.hasOffset()) {
            if (!isZoneKnown) {
                return typeSource == Column.TypeSource.PROVISIONAL
                        ? ParseResult.INVALID_TEMPORAL
                        : ParseResult.UNKNOWN_ZONE;
            }
            List<ZoneOffset> offsets = getValidOffsets();
            if (offsets.size() != 1) {
                return ParseResult.AMBIGUOUS_LOCAL_TIME;
            }
            offset = offsets.getFirst().getTotalSeconds();
            if (!hasHintedMissingOffset) {
                hasHintedMissingOffset = true;
                hints.addMissingOffset();
            }
        } else if (offset != 0 && !hasHintedOffset) {
            hasHintedOffset = true;
            hints.addNonUtcOffset();
        }
        values.set(row, reader.getLocalMicros() - offset * TimeReader.MICROS_PER_SECOND);
        return ParseResult.SUCCESS;
    }

    private List<ZoneOffset> getValidOffsets() {
        if (zone instanceof ZoneOffset fixed) {
            return List.of(fixed);
        }
        LocalTime time = LocalTime.ofNanoOfDay(reader.getMicroOfDay() * 1000);
        return zone.getRules()
                .getValidOffsets(LocalDate.ofEpochDay(reader.getEpochDay()).atTime(time));
    }
}
