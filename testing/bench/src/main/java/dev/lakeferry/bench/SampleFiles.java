package dev.lakeferry.bench;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.ProjectPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.SplittableRandom;

/** The generated input files, which are cached in {@code .dev/bench} between invocations. */
final class SampleFiles {
    private static final int FINGERPRINT_ROW_COUNT = 100;

    private SampleFiles() {}

    static FormatFiles getOrGenerate(TableGenerator generator, long megabytes) throws IOException {
        Path directory = ProjectPaths.getRoot()
                .resolve(".dev/bench/%s-%d-%s".formatted(generator, megabytes, computeFingerprint(generator)));
        Path csv = directory.resolve("rows.csv");
        // Written last, so that an interrupted generation starts again.
        Path rowCountFile = directory.resolve("row-count");
        if (Files.notExists(rowCountFile)) {
            Files.createDirectories(directory);
            Files.writeString(rowCountFile, Long.toString(generator.write(csv, megabytes * 1_000_000)));
        }
        return new FormatFiles(generator, csv, Long.parseLong(Files.readString(rowCountFile)));
    }

    /** Returns a hash of the first rows, so that a changed generator does not use stale files. */
    private static String computeFingerprint(TableGenerator generator) {
        SplittableRandom random = TableGenerator.createRandom();
        StringBuilder text = new StringBuilder(generator.formatHeader());
        for (long id = 1; id <= FINGERPRINT_ROW_COUNT; id++) {
            text.append(generator.generateLine(id, random));
        }
        return HexFormat.of().toHexDigits(text.toString().hashCode());
    }

    /** Returns the manifest of the Connection {@code source} for the directory of {@code files}. */
    static String formatSourceConnection(FormatFiles files) {
        return Manifests.formatLocalConnection(
                "source", requireNonNull(files.csv().getParent()));
    }
}
