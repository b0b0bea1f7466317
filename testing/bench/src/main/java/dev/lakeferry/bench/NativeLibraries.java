package dev.lakeferry.bench;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Extracts the native libraries of this architecture from their jars. Otherwise each run would unpack them, and a
 * killed run would leave them behind. Deletes the libraries of other platforms.
 */
final class NativeLibraries {
    /** JNA loads its library only from its jar, and only for the token caches of desktop programs. */
    private static final String JNA_LIBRARY = ".*/(lib)?jnidispatch\\.\\w+";

    private NativeLibraries() {}

    static void move(Path jar, Path directory) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(jar);
                Stream<Path> entries = Files.walk(zip.getPath("/"))) {
            for (Path entry : entries.filter(NativeLibraries::isNative).toList()) {
                Optional<String> name = findLocalLibraryName(entry);
                if (name.isPresent() && entry.toString().matches(JNA_LIBRARY)) {
                    continue;
                }
                if (name.isPresent()) {
                    Files.copy(
                            entry,
                            Files.createDirectories(directory).resolve(name.get()),
                            StandardCopyOption.REPLACE_EXISTING);
                }
                Files.delete(entry);
            }
        }
    }

    private static boolean isNative(Path entry) {
        return Files.isRegularFile(entry) && entry.toString().matches(".*\\.(so|dll|dylib|jnilib|a)(_\\w+)?");
    }

    /**
     * Returns the file name that {@code System.loadLibrary} expects, or empty if {@code entry} is for another platform.
     */
    private static Optional<String> findLocalLibraryName(Path entry) {
        String architecturePattern =
                System.getProperty("os.arch").equals("aarch64") ? "(aarch64|arm64)" : "(amd64|x86[-_]64)";
        return Optional.of(entry.toString())
                .filter(path -> path.matches("(?i).*linux[-/_]%s(/.*)?".formatted(architecturePattern)))
                .map(path -> path.replaceAll(".*/|(?<=\\.so)_.*", ""));
    }
}
