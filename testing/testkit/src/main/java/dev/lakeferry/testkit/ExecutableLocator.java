package dev.lakeferry.testkit;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds programs: on the PATH first, then among those that {@code ./dev} installed. */
public final class ExecutableLocator {
    /** Debian installs the server binaries outside the PATH, in one directory per major version. */
    private static final Path DEBIAN_POSTGRES = Path.of("/usr/lib/postgresql");

    /** Debian installs PgBouncer here, which is only on the PATH of root. */
    private static final Path SYSTEM_PROGRAMS = Path.of("/usr/sbin");

    private ExecutableLocator() {}

    /** Returns the program's absolute path, or fails with the command that installs it. */
    public static Path find(String program) {
        return tryFind(program)
                .orElseThrow(() -> new IllegalStateException(
                        program + " is neither on the PATH nor in .dev/bin. Run ./dev tools to install it."));
    }

    /** Returns the program's absolute path, or empty if it is not installed. */
    public static Optional<Path> tryFind(String program) {
        ServiceGuard.checkAccess(program);
        return Stream.of(
                        getSearchPath(),
                        List.of(ProjectPaths.getRoot().resolve(".dev/bin"), SYSTEM_PROGRAMS),
                        listDebianPostgresDirectories())
                .flatMap(List::stream)
                .map(directory -> directory.resolve(program).toAbsolutePath())
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    private static List<Path> getSearchPath() {
        return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .filter(directory -> !directory.isEmpty())
                .map(Path::of)
                .toList();
    }

    private static List<Path> listDebianPostgresDirectories() {
        if (!Files.isDirectory(DEBIAN_POSTGRES)) {
            return List.of();
        }
        try (Stream<Path> versions = Files.list(DEBIAN_POSTGRES)) {
            return versions.sorted(Comparator.reverseOrder())
                    .map(version -> version.resolve("bin"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
