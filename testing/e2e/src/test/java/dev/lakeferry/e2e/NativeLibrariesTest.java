package dev.lakeferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.testkit.ProjectPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

class NativeLibrariesTest {
    @Test
    void shipsNoLibraryOfAnotherPlatform() throws IOException {
        List<String> entryNames = new ArrayList<>();
        try (Stream<Path> files = Files.walk(ProjectPaths.getDistributionDirectory())) {
            for (Path jar :
                    files.filter(file -> file.toString().endsWith(".jar")).toList()) {
                try (var zip = new ZipFile(jar.toFile())) {
                    zip.stream().map(ZipEntry::getName).forEach(entryNames::add);
                }
            }
        }
        String architecture = System.getProperty("os.arch").replace("amd64", "x86-64");

        assertThat(entryNames)
                .filteredOn(name -> name.matches(".*\\.(so|dll|dylib|jnilib|a)(_.*)?"))
                .containsExactly("com/sun/jna/linux-%s/libjnidispatch.so".formatted(architecture));
    }
}
