package dev.lakeferry.data.json;

import tools.jackson.core.json.JsonFactory;

/** How JSON values are written. */
final class JsonSyntax {
    static final JsonFactory STRICT =
            JsonFactory.builder().rootValueSeparator((String) null).build();

    private JsonSyntax() {}

    /** Returns whether the text of a number is one that JSON has, unlike {@code NaN} and {@code -Infinity}. */
    static boolean isFinite(char last) {
        return last >= '0' && last <= '9';
    }
}
