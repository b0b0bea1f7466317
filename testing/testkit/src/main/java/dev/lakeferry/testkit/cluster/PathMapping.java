package dev.lakeferry.testkit.cluster;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Translates container paths to host paths, which avoids mount namespaces and root privileges. */
final class PathMapping {
    /** An absolute path that starts a word, or follows a separator as in {@code --flag=/path}. */
    private static final Pattern PATH = Pattern.compile("(?<![^\\s=,:<>\"'])(/[\\w.-]+)+");

    private final Path root;
    /** Sorted, so that a mount comes before those inside it. */
    private final NavigableMap<Path, Path> mounts = new TreeMap<>();

    /**
     * Creates a mapping in which {@code root} is the container's root directory and holds the parent directories of the
     * mounts.
     */
    PathMapping(Path root) {
        this.root = root;
    }

    void mount(String containerPath, Path hostPath) {
        mounts.put(Path.of(containerPath), hostPath);
    }

    /** Returns the host path of each mounted container path. */
    Map<Path, Path> getMounts() {
        return Collections.unmodifiableMap(mounts);
    }

    /** Replaces each path that is at, inside or above a mount. */
    String rewrite(String text) {
        return PATH.matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(
                        translate(Path.of(match.group())).toString()));
    }

    /** Creates a symbolic link to each mount in its parent directory, for programs that are given only the parent. */
    void createLinks() throws IOException {
        for (Map.Entry<Path, Path> mount : mounts.entrySet()) {
            var others = new TreeMap<>(mounts);
            others.remove(mount.getKey());
            Path link = resolveHostPath(mount.getKey(), others);
            Files.createDirectories(requireNonNull(link.getParent()));
            Files.deleteIfExists(link);
            Files.createSymbolicLink(link, mount.getValue());
        }
    }

    private Path translate(Path path) {
        boolean mapped = mounts.keySet().stream().anyMatch(mount -> path.startsWith(mount) || mount.startsWith(path));
        return mapped ? resolveHostPath(path, mounts) : path;
    }

    private Path resolveHostPath(Path path, NavigableMap<Path, Path> candidateMounts) {
        return candidateMounts.descendingMap().entrySet().stream()
                .filter(mount -> path.startsWith(mount.getKey()))
                .findFirst()
                .map(mount -> mount.getValue().resolve(mount.getKey().relativize(path)))
                .orElseGet(() -> Path.of(root.toString(), path.toString()));
    }
}
