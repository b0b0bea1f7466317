package dev.lakeferry.api.stream;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Resolves the names that Java, Python and PostgreSQL give to character sets. */
final class CharsetNames {
    /** Rewrites a name without its separators into Java's name. The first pattern that matches applies. */
    private static final List<Map.Entry<String, String>> ALIASES = List.of(
            Map.entry("utf8(sig|bom)?|u8|cp65001", "UTF-8"),
            Map.entry("utf(16|32)([bl]e)?", "UTF-$1$2"),
            Map.entry("iso8859(\\d+)", "ISO-8859-$1"),
            Map.entry("latin", "ISO-8859-1"),
            Map.entry("latin7", "ISO-8859-13"),
            Map.entry("(?:win|windows)866", "IBM866"),
            Map.entry("(?:win|windows)(\\d+)", "windows-$1"),
            Map.entry("koi8([ru])", "KOI8-$1"),
            Map.entry("euc(jp|kr|cn|tw)", "EUC-$1"),
            Map.entry("iso2022(jp|kr)", "ISO-2022-$1"),
            Map.entry("shiftjis", "Shift_JIS"),
            Map.entry("uhc", "windows-949"),
            Map.entry("mac(roman|cyrillic|greek|iceland|turkish)", "x-Mac$1"));

    private CharsetNames() {}

    /** Throws {@link IllegalArgumentException} if {@code name} is unknown. */
    static Charset resolve(String name) {
        String normalizedName = name.toLowerCase(Locale.ROOT).replaceAll("[-_ ]", "");
        String javaName = ALIASES.stream()
                .filter(alias -> normalizedName.matches(alias.getKey()))
                .map(alias -> normalizedName.replaceFirst("^(?:" + alias.getKey() + ")$", alias.getValue()))
                .findFirst()
                .orElse(normalizedName);
        Charset exactMatch = Charset.forName(name, null);
        return exactMatch != null ? exactMatch : Charset.forName(javaName);
    }
}
