package dev.lakeferry.format;

import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the optional fields of a spec. */
public final class SpecFields {
    private SpecFields() {}

    public static boolean isExplicitlyTrue(@Nullable Boolean flag) {
        return Boolean.TRUE.equals(flag);
    }

    public static boolean isExplicitlyFalse(@Nullable Boolean flag) {
        return Boolean.FALSE.equals(flag);
    }

    public static <T> Set<T> getEnabledKeys(Map<T, Boolean> flags) {
        return flags.entrySet().stream()
                .filter(Map.Entry::getValue)
                .map(Map.Entry::getKey)
                .collect(Collectors.toUnmodifiableSet());
    }

    /** Returns the first character of {@code text}, or null if it has none. */
    public static @Nullable Character toCharacter(@Nullable String text) {
        return text == null || text.isEmpty() ? null : text.charAt(0);
    }
}
