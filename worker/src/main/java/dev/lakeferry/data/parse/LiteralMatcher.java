package dev.lakeferry.data.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;

/** Matches text exactly against the literals that denote one value, such as NULL or true. */
public final class LiteralMatcher {
    public static final LiteralMatcher NONE = new LiteralMatcher(List.of());

    private final byte[][] literals;

    public LiteralMatcher(List<String> literals) {
        this.literals = literals.stream().map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
    }

    public boolean isEmpty() {
        return literals.length == 0;
    }

    public boolean matches(byte[] bytes, int from, int to) {
        for (byte[] literal : literals) {
            if (literal.length == to - from && Arrays.equals(bytes, from, to, literal, 0, literal.length)) {
                return true;
            }
        }
        return false;
    }
}
