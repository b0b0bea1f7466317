package dev.lakeferry.format.parquet;

import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.vector.LongVector;
import dev.lakeferry.format.typed.FieldDecoder;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;
import org.apache.parquet.schema.PrimitiveType;

/**
 * Rebases dates from the hybrid Julian calendar. Spark 2, and later versions in legacy mode, use it for days before
 * 1582, and record that in the footer. Without rebasing, their 0001-01-01 is read as 0000-12-30.
 */
record JulianCalendarRebaser(boolean hybridDates, boolean hybridInt96, ZoneId zone) {
    private static final String KEY_PREFIX = "org.apache.spark.";
    private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();

    /** Before 1900, the legacy time classes and java.time also differ in their zone offsets. */
    private static final long FIRST_UNAFFECTED_MICROS =
            TimeUnit.DAYS.toMicros(LocalDate.of(1900, 1, 2).toEpochDay());

    static boolean isCalendarKey(String footerKey) {
        return footerKey.startsWith(KEY_PREFIX) && !footerKey.startsWith(KEY_PREFIX + "sql.");
    }

    static JulianCalendarRebaser of(Map<String, String> footer) {
        String version = footer.getOrDefault(KEY_PREFIX + "version", "");
        return new JulianCalendarRebaser(
                version.matches("[12]\\..*") || footer.containsKey(KEY_PREFIX + "legacyDateTime"),
                version.matches("([12]|3\\.0)\\..*") || footer.containsKey(KEY_PREFIX + "legacyINT96"),
                ZoneId.of(footer.getOrDefault(KEY_PREFIX + "timeZone", "UTC"), ZoneId.SHORT_IDS));
    }

    /** Returns {@code field} with its values rebased as Spark would read them. */
    FieldDecoder rebaseField(PrimitiveType stored, FieldDecoder field) {
        boolean isDate = field.type() == Scalar.DATE;
        boolean isHybrid = stored.getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.INT96
                ? hybridInt96
                : hybridDates && (isDate || field.type() == Scalar.TIMESTAMPTZ);
        return !isHybrid
                ? field
                : field.withDecoder((into, row) -> {
                    field.decoder().decode(into, row);
                    LongVector times = (LongVector) into;
                    if (!times.isNull(row)) {
                        times.set(row, isDate ? rebaseDays(times.get(row)) : rebaseMicros(times.get(row)));
                    }
                });
    }

    private static long rebaseDays(long stored) {
        return stored >= FIRST_GREGORIAN_DAY
                ? stored
                : toHybridLocalDateTime(TimeUnit.DAYS.toMillis(stored), ZoneOffset.UTC)
                        .toLocalDate()
                        .toEpochDay();
    }

    private long rebaseMicros(long stored) {
        if (stored >= FIRST_UNAFFECTED_MICROS) {
            return stored;
        }
        long millis = toHybridLocalDateTime(Math.floorDiv(stored, 1000), zone)
                .atZone(zone)
                .toInstant()
                .toEpochMilli();
        return millis * 1000 + Math.floorMod(stored, 1000);
    }

    /** A Julian 29 February that the Gregorian calendar lacks becomes 1 March, as in Spark. */
    private static LocalDateTime toHybridLocalDateTime(long millis, ZoneId zone) {
        Calendar hybridCalendar = new GregorianCalendar(TimeZone.getTimeZone(zone), Locale.ROOT);
        hybridCalendar.setTimeInMillis(millis);
        return LocalDate.of(hybridCalendar.get(Calendar.YEAR), hybridCalendar.get(Calendar.MONTH) + 1, 1)
                .with(ChronoField.ERA, hybridCalendar.get(Calendar.ERA))
                .plusDays(hybridCalendar.get(Calendar.DAY_OF_MONTH) - 1L)
                .atTime(
                        hybridCalendar.get(Calendar.HOUR_OF_DAY),
                        hybridCalendar.get(Calendar.MINUTE),
                        hybridCalendar.get(Calendar.SECOND))
                .with(ChronoField.MILLI_OF_SECOND, hybridCalendar.get(Calendar.MILLISECOND));
    }
}
