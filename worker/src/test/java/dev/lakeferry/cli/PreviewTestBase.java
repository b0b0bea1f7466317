package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** Base class for tests that read files with the {@code preview} command, without a database. */
abstract class PreviewTestBase {
    @TempDir
    Path tempDirectory;

    final Path putFile(String name, String content) {
        try {
            return Files.writeString(resolveInputPath(name), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    final Path resolveInputPath(String name) throws IOException {
        Path file = tempDirectory.resolve("in").resolve(name);
        Files.createDirectories(file.getParent());
        return file;
    }

    /** Previews all input files, with {@code filesFields} added to the {@code files} spec. */
    final CliResult runPreview(String filesFields, String streamFields, String output) {
        Path manifests = new TestDirectory(tempDirectory)
                .write(
                        "m.yaml",
                        Manifests.formatLocalConnection("in", tempDirectory.resolve("in"))
                                + Manifests.formatStream(
                                        "s", "in", "files: {path: '**', %s}, %s".formatted(filesFields, streamFields)));
        return CliResult.run("preview", "-f", manifests, "--rows", 0, "-o", output);
    }

    final CliResult runPreview(String filesFields) {
        return runPreview(filesFields, "", "jsonl");
    }

    /** Returns the rows as space-separated JSON objects with single quotes. */
    final String previewRows(String filesFields, String streamFields) {
        CliResult preview = runPreview(filesFields, streamFields, "jsonl");
        assertThat(preview.status()).as(preview.err()).isZero();
        return preview.out().strip().replace('"', '\'').replace('\n', ' ');
    }

    final String previewRows() {
        return previewRows("", "");
    }

    /** Returns the column types, separated by spaces. */
    final String previewTypes(String filesFields) {
        CliResult preview = runPreview(filesFields, "", "table");
        assertThat(preview.status()).as(preview.err()).isZero();
        return preview.out().lines().toList().get(1).replaceAll(" +", " ");
    }
}
