package dev.lakeferry.data.parse;

import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.type.DataType;
import org.jspecify.annotations.Nullable;

/** The result of parsing a text as a type: success, or the reason why the conversion would fail or lose information. */
public enum ParseResult {
    SUCCESS("fits"),
    INVALID_FORMAT("is not a valid %s"),
    INVALID_TEMPORAL("is not a valid %s", "If it has another format, set files.dateFormat or files.timestampFormat"),
    IS_STRING("is a string, not %s. To convert it, declare the type in spec.columns"),
    NOT_BINARY(
            "is neither base64 nor hexadecimal, as %s must be, or is not in the encoding that files.binaryEncoding names"),
    AMBIGUOUS_BINARY("could be base64 or hexadecimal", "Set files.binaryEncoding to Base64 or Hex"),
    NOT_UTF8("is not valid UTF-8. To keep its bytes, declare the column as binary"),
    UNKNOWN_FIELD("is not a field of %s"),
    BAD_KEY("is a key that is null or repeated, which %s cannot have"),
    TOO_DEEP("is nested deeper than 200, which is the limit"),
    LOOKS_LIKE_CODE(
            "would lose its leading zero, plus sign or letter E as %s. If it is a number, declare its type in spec.columns"),
    KEY_NOT_CANONICAL(
            "is a key or partition value that would not round-trip as %s. Declare its type in spec.columns, as string to keep the text"),
    FINER_THAN_MICROSECONDS(
            "has more digits than %s keeps. To drop those finer than a microsecond, set spec.truncateTimestamps to true"),
    TOO_PRECISE("has more digits than %s keeps"),
    OUT_OF_RANGE("is out of the range of %s"),
    AMBIGUOUS_NUMBER(
            "reads differently in different locales", "Set files.csv.decimalSeparator or files.csv.thousandsSeparator"),
    AMBIGUOUS_DATE("could have its day or its month first", "Set files.dateFormat or files.timestampFormat"),
    HAS_TIME("has a time of day, which %s would drop"),
    HAS_OFFSET(
            "has an offset from UTC, which %s would drop",
            "If the column's timestamps are local times of that zone, set files.timeZone"),
    UNKNOWN_ZONE(
            "has no offset from UTC, unlike the column's earlier values",
            "Set files.timeZone to the zone of such values"),
    CHANGED_BY_STORED_TYPE(
            "would not read back unchanged from the column, whose stored type %s differs from the declared one. Do a full refresh if Lakeferry created the column, or change its type in the destination"),
    AMBIGUOUS_LOCAL_TIME("is skipped or repeated by a clock change in files.timeZone, so it needs an offset from UTC");

    private final String messageTemplate;

    /** Names the option of {@code spec.files} that accepts the value; null if there is none. */
    private final @Nullable String fileAdvice;

    ParseResult(String messageTemplate) {
        this(messageTemplate, null);
    }

    ParseResult(String messageTemplate, @Nullable String fileAdvice) {
        this.messageTemplate = messageTemplate;
        this.fileAdvice = fileAdvice;
    }

    /**
     * Returns the predicate of a sentence whose subject is the value. {@code format} is null for a table or a query.
     */
    public String formatMessage(DataType type, @Nullable FileFormat format) {
        boolean mayMeanNull = format == FileFormat.CSV && (this == INVALID_FORMAT || this == INVALID_TEMPORAL);
        return messageTemplate.formatted(type)
                + (fileAdvice == null ? "" : ". " + (format == null ? getTableAdvice() : fileAdvice))
                + (mayMeanNull ? ". If it represents a missing value, list it in files.csv.nullValues" : "");
    }

    private String getTableAdvice() {
        return this == HAS_OFFSET || this == UNKNOWN_ZONE
                ? "If the source column has changed its type, do a full refresh, or declare the column as timestamptz in spec.columns, which takes timestamps without an offset as UTC"
                : "To convert such values, read the source with a query in spec.query";
    }

    public ErrorCode getErrorCode() {
        return switch (this) {
            case LOOKS_LIKE_CODE -> ErrorCode.NUMBER_LOOKS_LIKE_CODE;
            case KEY_NOT_CANONICAL -> ErrorCode.KEY_NOT_CANONICAL;
            case AMBIGUOUS_NUMBER -> ErrorCode.AMBIGUOUS_NUMBER;
            case AMBIGUOUS_BINARY -> ErrorCode.AMBIGUOUS_BINARY;
            case FINER_THAN_MICROSECONDS -> ErrorCode.FINER_THAN_MICROSECONDS;
            case AMBIGUOUS_DATE -> ErrorCode.AMBIGUOUS_DATE;
            case UNKNOWN_ZONE -> ErrorCode.TIME_ZONE_UNKNOWN;
            case CHANGED_BY_STORED_TYPE -> ErrorCode.DECLARED_TYPE_MISMATCH;
            case INVALID_FORMAT, INVALID_TEMPORAL, IS_STRING, NOT_BINARY, UNKNOWN_FIELD, BAD_KEY ->
                ErrorCode.VALUE_TYPE_MISMATCH;
            case TOO_PRECISE, HAS_TIME, HAS_OFFSET -> ErrorCode.LOSSY_CONVERSION;
            case OUT_OF_RANGE -> ErrorCode.VALUE_OUT_OF_RANGE;
            case NOT_UTF8 -> ErrorCode.INVALID_TEXT_ENCODING;
            case TOO_DEEP -> ErrorCode.FORMAT_LIMIT_EXCEEDED;
            case AMBIGUOUS_LOCAL_TIME -> ErrorCode.AMBIGUOUS_LOCAL_TIME;
            case SUCCESS -> ErrorCode.INVALID_DATA;
        };
    }

    /** Returns whether inference would have picked another type, had it seen the value. */
    public boolean isResolvedByAnotherType() {
        return this != NOT_UTF8 && this != BAD_KEY && this != TOO_DEEP && this != CHANGED_BY_STORED_TYPE;
    }

    /** Returns whether the fix is a format option rather than another type. */
    public boolean isAmbiguous() {
        return this == AMBIGUOUS_NUMBER
                || this == AMBIGUOUS_BINARY
                || this == AMBIGUOUS_DATE
                || this == AMBIGUOUS_LOCAL_TIME
                || this == UNKNOWN_ZONE;
    }
}
