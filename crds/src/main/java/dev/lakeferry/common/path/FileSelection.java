package dev.lakeferry.common.path;

import static java.util.Comparator.comparing;

import dev.lakeferry.api.connection.ConnectionSpec;
import dev.lakeferry.api.connection.StoreSpec;
import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A parsed {@code files.path}.
 *
 * @param container empty for a local directory
 */
public record FileSelection(String container, List<Glob> globs) {
    /** The format hint after the {@code #} at the end of the path. */
    public record Hint(FileFormat format, boolean isHeaderless) {}

    /** A single file or a path prefix in which to search for matches. */
    public sealed interface Scope {
        String prefix();

        /** The file that a glob without wildcards names. Looking it up requires no list permission. */
        record File(String prefix) implements Scope {}

        record Listing(String prefix, int maxDepth) implements Scope {}
    }

    private static final String HEADERLESS_HINT = "csv_headless";
    private static final Pattern HINT = Pattern.compile(
            "(?i)(?<!\\\\)#(" + HEADERLESS_HINT + "|" + String.join("|", FileFormat.listSpecNames()) + ")$");
    private static final Pattern CONTAINER_PATH =
            Pattern.compile("(?s)([a-z0-9][a-z0-9-]{1,61}[a-z0-9]|\\$[a-z]+)/(.+)");
    private static final Pattern WORKSPACE_PATH = Pattern.compile("(?s)([^/*?\\[{|#%\\\\.][^/*?\\[{|#%\\\\]*)/(.+)");
    private static final Pattern METADATA_PATH = Pattern.compile(
            "(?s)(^|/)(_SUCCESS$|_started_[^/]*$|_committed_[^/]*$|_temporary/|_dlt_|_lakeferry/)|\\.crc$");

    /**
     * Parses {@code path} in the syntax for the store of {@code connection}: a local directory, a OneLake workspace or
     * an Azure container.
     */
    public static FileSelection forConnection(ConnectionSpec connection, String path) {
        StoreSpec.PathRoot root = connection.resolveStore().resolvePathRoot();
        if (root == StoreSpec.PathRoot.DIRECTORY) {
            return parseLocalPath(path);
        }
        Matcher matcher = WORKSPACE_PATH.matcher(path);
        return root == StoreSpec.PathRoot.WORKSPACE && matcher.matches()
                ? parse(matcher.group(1), matcher.group(2))
                : parseContainerPath(path);
    }

    public static FileSelection parseContainerPath(String path) {
        Matcher matcher = CONTAINER_PATH.matcher(path);
        if (!matcher.matches()) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_PATH_PATTERN,
                    ("'%s' must be container/glob, such as landing/**/*.csv, where the container is "
                                    + "3 to 63 lower-case letters, digits and hyphens")
                            .formatted(path));
        }
        return parse(matcher.group(1), matcher.group(2));
    }

    public static FileSelection parseLocalPath(String path) {
        return parse("", path);
    }

    private static FileSelection parse(String container, String path) {
        return new FileSelection(container, parseGlobs(HINT.matcher(path).replaceFirst("")));
    }

    public static Optional<Hint> findHint(String path) {
        Matcher matcher = HINT.matcher(path);
        if (!matcher.find()) {
            return Optional.empty();
        }
        String name = matcher.group(1);
        return Optional.of(
                name.equalsIgnoreCase(HEADERLESS_HINT)
                        ? new Hint(FileFormat.CSV, true)
                        : new Hint(FileFormat.valueOf(name.toUpperCase(Locale.ROOT)), false));
    }

    private static List<Glob> parseGlobs(String text) {
        List<Glob> globs = new ArrayList<>();
        for (String part : text.split("(?<!\\\\)\\|", -1)) {
            String glob = part.strip().replaceFirst("^\\./", "");
            List<String> segments = List.of(glob.replace("\\", "").split("/", -1));
            if (segments.getFirst().isEmpty()
                    || segments.contains("..")
                    || segments.contains(".")
                    || glob.contains("\0")) {
                throw new Failure.Misconfigured(
                        ErrorCode.INVALID_PATH_PATTERN,
                        "the glob '%s' must be a relative path, not empty, and without '.' or '..' segments"
                                .formatted(glob));
            }
            globs.add(Glob.parse(glob));
        }
        return List.copyOf(globs);
    }

    /** Returns the scopes to search, sorted by prefix. No file {@linkplain #matches matches} in more than one scope. */
    public List<Scope> computeScopes() {
        List<Scope.Listing> listings = new ArrayList<>();
        for (Glob glob : globs.stream().sorted(comparing(Glob::getPrefix)).toList()) {
            if (glob.isLiteral()) {
                continue;
            }
            if (!listings.isEmpty()
                    && glob.getPrefix().startsWith(listings.getLast().prefix())) {
                Scope.Listing enclosingListing = listings.removeLast();
                listings.add(new Scope.Listing(
                        enclosingListing.prefix(), Math.max(enclosingListing.maxDepth(), glob.getMaxDepth())));
            } else {
                listings.add(new Scope.Listing(glob.getPrefix(), glob.getMaxDepth()));
            }
        }
        return Stream.<Scope>concat(streamLiteralPaths().distinct().map(Scope.File::new), listings.stream())
                .sorted(comparing(Scope::prefix))
                .toList();
    }

    /**
     * Returns whether {@code path} is selected in {@code scope}. Wildcards skip the marker files and working
     * directories that Spark, dlt and Lakeferry write next to data files.
     */
    public boolean matches(Scope scope, String path) {
        return switch (scope) {
            case Scope.File(String file) -> file.equals(path);
            case Scope.Listing _ ->
                streamLiteralPaths().noneMatch(path::equals)
                        && globs.stream().anyMatch(glob -> glob.matches(path))
                        && !METADATA_PATH.matcher(path).find();
        };
    }

    private Stream<String> streamLiteralPaths() {
        return globs.stream().filter(Glob::isLiteral).map(Glob::getPrefix);
    }
}
