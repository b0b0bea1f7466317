package dev.lakeferry.common.path;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.IsoFields;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A template for the paths of output files, with dlt's placeholders or Airbyte's naming scheme. */
public final class FileNameTemplate {
    public static final String DEFAULT_TEMPLATE = "{table_name}/{load_id}.{file_id}.{ext}";

    /** The placeholder {@code part} is internal: {@link #parse} rejects it in user templates. */
    private static final String AIRBYTE_TEMPLATE = "{table_name}/{YYYY}_{MM}_{DD}_{timestamp_ms}_{part}.{ext}";

    private static final Pattern PLACEHOLDER = Pattern.compile("\\{([^{}]*)}");
    private static final List<String> NAME_PLACEHOLDERS =
            List.of("schema_name", "table_name", "load_id", "file_id", "ext");
    private static final Map<String, Function<ZonedDateTime, Object>> TIME_PLACEHOLDERS = createTimePlaceholders();
    private static final int MAX_SEGMENT_BYTES = 255;

    /**
     * The placeholder values that are constant for all files of one stream.
     *
     * @param sync the value of {@code schema_name} if {@code namespace} is null
     */
    public record TableInfo(@Nullable String namespace, String name, String sync, String extension) {}

    /**
     * Identifies one commit attempt.
     *
     * @param time unique among the commits of a table, even at millisecond precision
     */
    public record CommitInfo(Instant time, UUID id) {
        public String formatLoadId() {
            return String.format(Locale.ROOT, "%d.%06d", time.getEpochSecond(), time.getNano() / 1000);
        }
    }

    private final String template;

    private FileNameTemplate(String template) {
        this.template = template;
    }

    public static FileNameTemplate parse(String text) {
        if (text.equals("Airbyte")) {
            return new FileNameTemplate(AIRBYTE_TEMPLATE);
        }
        List<String> placeholderNames =
                PLACEHOLDER.matcher(text).results().map(match -> match.group(1)).toList();
        for (String name : placeholderNames) {
            if (!NAME_PLACEHOLDERS.contains(name) && !TIME_PLACEHOLDERS.containsKey(name)) {
                throw new Failure.Misconfigured(
                        ErrorCode.INVALID_PATH_PATTERN,
                        "{%s} is not a placeholder; use %s, %s"
                                .formatted(
                                        name,
                                        String.join(", ", NAME_PLACEHOLDERS),
                                        String.join(", ", TIME_PLACEHOLDERS.keySet())));
            }
        }
        String sample = PLACEHOLDER.matcher(text).replaceAll("x");
        if (sample.contains("{") || sample.contains("}")) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_PATH_PATTERN, "has a brace that is not part of a placeholder");
        }
        validateRelativePath(sample);
        if (!placeholderNames.contains("file_id") && !placeholderNames.contains("load_id")) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_PATH_PATTERN,
                    "must be Airbyte, or have {load_id} or {file_id}, since no file is ever overwritten");
        }
        return new FileNameTemplate(placeholderNames.contains("ext") ? text : text + ".{ext}");
    }

    /**
     * Rejects a {@code path} that would escape its base directory, or that some store would normalize to a different
     * path.
     */
    static void validateRelativePath(String path) {
        for (String segment : path.split("/", -1)) {
            if (segment.isEmpty() || segment.endsWith(".") || segment.matches("(?s).*[\\\\\\p{Cc}].*")) {
                throw new Failure.Misconfigured(
                        ErrorCode.INVALID_PATH_PATTERN,
                        "must stay inside its directory: no part can be empty, end with a dot, or have a backslash or a control character");
            }
            if (segment.equalsIgnoreCase("_lakeferry") || segment.getBytes(UTF_8).length > MAX_SEGMENT_BYTES) {
                throw new Failure.Misconfigured(
                        ErrorCode.INVALID_PATH_PATTERN, "no part can be _lakeferry, or longer than 255 bytes");
            }
        }
    }

    /** Rejects a table name or namespace that is not valid as a single directory name. */
    public static void validatePathSegment(String name) {
        if (name.contains("/")) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_PATH_PATTERN, "names a directory, so it cannot have a slash");
        }
        validateRelativePath(name);
    }

    /** Returns the path of the output file with the zero-based index {@code partIndex} in {@code commit}. */
    public String formatPath(TableInfo table, CommitInfo commit, int partIndex) {
        return PLACEHOLDER
                .matcher(resolveTemplate(table))
                .replaceAll(match -> Matcher.quoteReplacement(
                        switch (match.group(1)) {
                            case "load_id" ->
                                commit.formatLoadId()
                                        + (partIndex == 0 || template.contains("{file_id}") ? "" : "-" + partIndex);
                            case "file_id" -> String.format(Locale.ROOT, "%.8s%04d", commit.id(), partIndex);
                            case "part" -> Integer.toString(partIndex);
                            default ->
                                resolveTablePlaceholder(table, match)
                                        .orElseGet(() -> requireNonNull(TIME_PLACEHOLDERS.get(match.group(1)))
                                                .apply(commit.time.atZone(ZoneOffset.UTC))
                                                .toString());
                        }));
    }

    /** Returns a pattern that matches every path that {@link #formatPath} can return for {@code table}. */
    public Pattern createPathPattern(TableInfo table) {
        String quotedTemplate = Pattern.quote(resolveTemplate(table));
        return Pattern.compile(PLACEHOLDER
                .matcher(quotedTemplate)
                .replaceAll(match -> Matcher.quoteReplacement("\\E"
                        + switch (match.group(1)) {
                            case "load_id" -> "\\d+\\.\\d{6}(-\\d+)?";
                            case "file_id" -> "[0-9a-f]{12,}";
                            default ->
                                resolveTablePlaceholder(table, match)
                                        .map(Pattern::quote)
                                        .orElse("[0-9a-z-]{1,13}");
                        }
                        + "\\Q")));
    }

    private String resolveTemplate(TableInfo table) {
        return table.namespace == null || template.contains("{schema_name}") ? template : "{schema_name}/" + template;
    }

    private static Optional<String> resolveTablePlaceholder(TableInfo table, MatchResult placeholder) {
        return Optional.ofNullable(
                switch (placeholder.group(1)) {
                    case "schema_name" -> requireNonNullElse(table.namespace, table.sync);
                    case "table_name" -> table.name;
                    case "ext" -> table.extension;
                    default -> null;
                });
    }

    private static Map<String, Function<ZonedDateTime, Object>> createTimePlaceholders() {
        Map<String, Function<ZonedDateTime, Object>> formatters = new LinkedHashMap<>();
        formatters.put("curr_date", ZonedDateTime::toLocalDate);
        for (String name : List.of("timestamp", "load_package_timestamp")) {
            formatters.put(name, ZonedDateTime::toEpochSecond);
            formatters.put(name + "_ms", time -> time.toInstant().toEpochMilli());
        }
        for (String mapping :
                "YYYY=yyyy YY=yy Y=y MMMM MMM MM M DD=dd D=d HH H mm m ss s SSSS SSS SS S dddd=EEEE ddd=EEE"
                        .split(" ", -1)) {
            String pattern = mapping.substring(mapping.indexOf('=') + 1);
            formatters.put(mapping.replaceFirst("=.*", ""), time -> formatTime(time, pattern));
        }
        formatters.put("dd", time -> formatTime(time, "EEE").substring(0, 2));
        formatters.put("d", time -> time.getDayOfWeek().getValue() % 7);
        formatters.put("Q", time -> time.get(IsoFields.QUARTER_OF_YEAR));
        return formatters;
    }

    private static String formatTime(ZonedDateTime time, String pattern) {
        return DateTimeFormatter.ofPattern(pattern, Locale.US).format(time).toLowerCase(Locale.ROOT);
    }
}
