package dev.lakeferry.engine.report;

import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.common.Json;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.parse.ParseResult;
import dev.lakeferry.engine.schema.NewColumnCollector;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The {@code files} options that a preview suggests, either to pin a detected setting or to let a text column be parsed
 * as another type.
 */
public final class OptionSuggestions {
    private static final Pattern YEAR_LAST =
            Pattern.compile("\\d{1,2}([-/.])\\d{1,2}\\1\\d{4}(?:([ T])\\d{1,2}:\\d\\d(:\\d\\d)?)?");
    private static final Pattern NULL_LITERAL =
            Pattern.compile("(?i)#?n/?a|n\\.a\\.|null|nil|none|nan|nat|missing|unknown|\\\\N|[-.?]+");

    /**
     * One option.
     *
     * @param option its path in {@code files}
     * @param value in YAML
     */
    public record Suggestion(String option, String value, String reason) {}

    private final Map<String, Suggestion> byOption = new TreeMap<>();
    private final Set<String> nullValues = new TreeSet<>();

    public void add(SourceProperties file) {
        file.detectedOptions().forEach((option, value) -> addIfAbsent(option, value, "detected in the file"));
    }

    public void add(NewColumnCollector.StringFallback fallback) {
        String value = fallback.rejectedCandidate().value().strip();
        ParseResult parseResult = fallback.rejectedCandidate().result();
        Matcher date = YEAR_LAST.matcher(value);
        if (parseResult == ParseResult.AMBIGUOUS_DATE && date.matches()) {
            String time = date.group(2) == null
                    ? ""
                    : date.group(2).replace("T", "'T'") + "H:mm" + (date.group(3) == null ? "" : ":ss");
            addIfAbsent(
                    time.isEmpty() ? "dateFormat" : "timestampFormat",
                    Json.write("d%1$sM%1$syyyy%2$s".formatted(date.group(1), time)),
                    "if the day comes first in %s; otherwise swap d and M".formatted(value));
        } else if (parseResult == ParseResult.AMBIGUOUS_NUMBER) {
            String separator = value.contains(",") ? "," : value.contains(".") ? "." : value.contains("'") ? "'" : " ";
            addIfAbsent(
                    "csv.thousandsSeparator",
                    Json.write(separator),
                    "if %s is an integer; otherwise set decimalSeparator".formatted(value));
        } else if (fallback.format() == FileFormat.CSV
                && NULL_LITERAL.matcher(value).matches()) {
            nullValues.add(fallback.rejectedCandidate().value());
            byOption.put(
                    "csv.nullValues",
                    new Suggestion("csv.nullValues", Json.write(nullValues), "if it marks a missing value"));
        }
    }

    private void addIfAbsent(String option, String value, String reason) {
        byOption.putIfAbsent(option, new Suggestion(option, value, reason));
    }

    /** Returns the suggestions sorted by option path. */
    public List<Suggestion> toList() {
        return List.copyOf(byOption.values());
    }
}
