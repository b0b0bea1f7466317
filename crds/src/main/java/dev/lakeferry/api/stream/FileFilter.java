package dev.lakeferry.api.stream;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.lakeferry.api.Durations;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.path.Glob;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/**
 * Filters the files that match {@code files.path} by {@code exclude}, {@code regex}, {@code modifiedAfter} and {@code
 * minAge}.
 */
public final class FileFilter {
    private static final String MIN_AGE_FIELD = "files.minAge";

    public static final FileFilter NONE = new FileFilter(Map.of());

    private final Map<String, BiPredicate<String, Instant>> predicatesByField;

    private FileFilter(Map<String, BiPredicate<String, Instant>> predicatesByField) {
        this.predicatesByField = predicatesByField;
    }

    /**
     * Creates the filter. File ages are relative to {@code now}, so that every listing of a run uses the same cutoff.
     */
    public static FileFilter of(FilesSpec files, String container, Instant now) {
        Map<String, BiPredicate<String, Instant>> predicates = new LinkedHashMap<>();
        if (!files.exclude().isEmpty()) {
            // An exclusion may also start with the container name, as files.path does.
            List<Glob> globs = files.exclude().stream()
                    .flatMap(glob -> java.util.stream.Stream.of(
                            glob, glob.startsWith(container + "/") ? glob.substring(container.length()) : glob))
                    .distinct()
                    .filter(glob -> !glob.equals("/"))
                    .map(FileFilter::parseExclusion)
                    .toList();
            predicates.put("files.exclude", (path, _) -> globs.stream().noneMatch(glob -> glob.matches(path)));
        }
        if (files.regex() != null) {
            Pattern regex = parseRegex(files.regex());
            predicates.put("files.regex", (path, _) -> regex.matcher(path).find());
        }
        if (files.modifiedAfter() != null) {
            Instant minModificationTime = parseInstant(files.modifiedAfter());
            predicates.put(
                    "files.modifiedAfter", (_, modificationTime) -> !modificationTime.isBefore(minModificationTime));
        }
        if (files.minAge() != null) {
            Instant maxModificationTime = now.minus(Durations.parse(files.minAge()));
            predicates.put(MIN_AGE_FIELD, (_, modificationTime) -> !modificationTime.isAfter(maxModificationTime));
        }
        return new FileFilter(predicates);
    }

    public boolean accepts(String path, Instant modificationTime) {
        return predicatesByField.values().stream().allMatch(predicate -> predicate.test(path, modificationTime));
    }

    public boolean hasMinAge() {
        return predicatesByField.containsKey(MIN_AGE_FIELD);
    }

    public FileFilter withoutMinAge() {
        Map<String, BiPredicate<String, Instant>> predicates = new LinkedHashMap<>(predicatesByField);
        predicates.remove(MIN_AGE_FIELD);
        return new FileFilter(predicates);
    }

    /** Returns the names of the Stream fields that this filter applies, for use in messages. */
    public List<String> getFieldNames() {
        return List.copyOf(predicatesByField.keySet());
    }

    /**
     * Parses {@code text} with {@code .gitignore} semantics: a name without a slash matches at any depth, and a
     * directory matches all its descendants.
     */
    static Glob parseExclusion(String text) {
        String glob = text.replaceFirst("/$", "");
        if (glob.isEmpty()) {
            throw new Failure.Misconfigured(ErrorCode.INVALID_PATH_PATTERN, "a glob must not be empty");
        }
        Glob.parse(glob);
        String anchoredGlob = glob.contains("/") ? glob.replaceFirst("^\\.?/", "") : "**/" + glob;
        return Glob.parse(anchoredGlob + (text.endsWith("/") ? "/**" : "{,/**}"));
    }

    static Pattern parseRegex(String text) {
        try {
            return Pattern.compile(text);
        } catch (PatternSyntaxException e) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_PATH_PATTERN,
                    "is not a regular expression in RE2 syntax, which has no lookaround or backreferences: "
                            + e.getDescription());
        }
    }

    static Instant parseInstant(String text) {
        try {
            return text.contains("T")
                    ? OffsetDateTime.parse(text).toInstant()
                    : LocalDate.parse(text).atStartOfDay(ZoneOffset.UTC).toInstant();
        } catch (DateTimeParseException e) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_SPEC, "'%s' must be YYYY-MM-DD or YYYY-MM-DDTHH:MM:SSZ".formatted(text));
        }
    }
}
