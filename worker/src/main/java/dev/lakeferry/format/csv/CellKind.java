package dev.lakeferry.format.csv;

import java.util.regex.Pattern;

/**
 * The lexical class of a CSV field. It is evidence for telling headers and footers from data, and has no effect on the
 * inferred type of a column.
 */
enum CellKind {
    /** An empty field, or a common marker for a missing value. */
    MISSING("(?i)|#?n/?a|n\\.a\\.|null|nil|none|nan|nat|missing|unknown|\\\\N|[-.?]{1,3}|#[A-Z/0]+[!?]"),
    NUMBER(
            "(?!\\d+\\.\\d\\d?\\.\\d+$)[-+\u2212(]?\\p{Sc}? ?(?:\\d[\\d.,' ]*|[.,]\\d+)(?:[eE][-+]?\\d+)? ?[%)\\p{Sc}]?"),
    /** A date, a time, or another group of digits with separators. */
    TEMPORAL(
            "[-+]?\\d[-+\\d.,:/ TZ]*(?:[AP]M|UTC)?|\\d\\d?[ -]\\p{Alpha}{3,9}[ -]\\d{2,4}|\\p{Alpha}{3,9} \\d\\d?, \\d{4}"),
    BOOLEAN("(?i)true|false"),
    /** A UUID, an email address or a URL. */
    IDENTIFIER("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|[\\w.+-]+@[\\w-]+\\.[\\w.-]+|https?://\\S+"),
    TEXT("(?s).*");

    private static final int MAX_CLASSIFIED_LENGTH = 200;
    private static final CellKind[] KINDS = values();

    private final Pattern pattern;

    CellKind(String regex) {
        pattern = Pattern.compile(regex);
    }

    static CellKind classify(String cell) {
        String value = cell.strip();
        // Most fields are integers or words, and every file of a load is sampled.
        if (value.length() <= MAX_CLASSIFIED_LENGTH && isAllInRange(value, '0', '9')) {
            return NUMBER;
        }
        if (isAllInRange(value, '_', 'z')) {
            return MISSING.pattern.matcher(value).matches()
                    ? MISSING
                    : BOOLEAN.pattern.matcher(value).matches() ? BOOLEAN : TEXT;
        }
        for (int i = 0; i < KINDS.length && value.length() <= MAX_CLASSIFIED_LENGTH; i++) {
            if (KINDS[i].pattern.matcher(value).matches()) {
                return KINDS[i];
            }
        }
        return TEXT;
    }

    /** Returns false for the empty string. */
    private static boolean isAllInRange(String value, char min, char max) {
        for (int index = 0; index < value.length(); index++) {
            if (value.charAt(index) < min || value.charAt(index) > max) {
                return false;
            }
        }
        return !value.isEmpty();
    }

    /** Returns whether the field has a value whose syntax is not that of free text. */
    boolean isTyped() {
        return this != MISSING && this != TEXT;
    }

    boolean isNumberOrTemporal() {
        return this == NUMBER || this == TEMPORAL;
    }
}
