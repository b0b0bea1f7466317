package dev.lakeferry.common;

import java.util.List;

/** Formats parts of error messages. */
public final class Messages {
    private Messages() {}

    /** Joins {@code alternatives} as {@code a, b or c}. */
    public static String joinAlternatives(List<String> alternatives) {
        int lastIndex = alternatives.size() - 1;
        return lastIndex < 1
                ? String.join("", alternatives)
                : String.join(", ", alternatives.subList(0, lastIndex)) + " or " + alternatives.getLast();
    }
}
