package dev.lakeferry.bench;

import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.ProjectPaths;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Adds a Java runtime to {@code target/dist}, and has it record the classes and profiles of typical runs, which shortens
 * its start-up. The cache is valid only for the runtime that recorded it.
 */
public final class StartupCache {
    /** An image runs on other processors than the one that built it. */
    private static final String NO_MACHINE_CODE = "-XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching";

    /** The training files are small, and must take the path of large ones. */
    private static final String SMALL_SPLITS = "-Dlakeferry.maxSplitBytes=2000000";

    /** Every run compiles early what the training run compiled, so that should be only the hottest code. */
    private static final String FEW_PROFILES =
            "-XX:Tier0InvokeNotifyFreqLog=10 -XX:Tier3InvocationThreshold=2000 -XX:Tier4InvocationThreshold=50000 -XX:Tier4CompileThreshold=100000";

    /** Overrides {@code startup-options.txt}, with which a profile would cover only the first values of each loop. */
    private static final String LONG_LOOP_PROFILES = "-XX:CompileCommand=CompileThresholdScaling,*::*InBulk,0.25";

    private StartupCache() {}

    public static void main(String[] args) throws IOException {
        Path lib = ProjectPaths.getDistributionDirectory().resolve("lib");
        JavaRuntime.link(lib.resolve("runtime"));
        try (Stream<Path> jars = Files.list(lib.resolve("lakeferry-worker"))) {
            for (Path jar : jars.toList()) {
                // The cache requires unchanged jar modification times, and an image layer can round them up to whole
                // seconds.
                FileTime truncatedTime =
                        FileTime.from(Files.getLastModifiedTime(jar).to(TimeUnit.SECONDS), TimeUnit.SECONDS);
                CacheableJars.prepare(jar);
                if (jar.getFileName().toString().startsWith("lakeferry-crds-")) {
                    SchemaAnnotations.removeFrom(jar);
                }
                NativeLibraries.move(jar, lib.resolve("native"));
                Files.setLastModifiedTime(jar, truncatedTime);
            }
        }
        try (Postgres postgres = Postgres.start();
                Azurite azurite = Azurite.start();
                TestDirectory directory = TestDirectory.create("training")) {
            Path batch = new TrainingRuns(directory).writeBatch(postgres, azurite);
            Command.ofLakeferry("batch", batch.toString())
                    .withEnvironment(
                            "JAVA_OPTS",
                            String.join(
                                    " ",
                                    "-XX:MaxRAM=1g",
                                    SMALL_SPLITS,
                                    FEW_PROFILES,
                                    LONG_LOOP_PROFILES,
                                    NO_MACHINE_CODE,
                                    "-XX:AOTCacheOutput=" + lib.resolve("lakeferry.aot")))
                    .withTimeout(Duration.ofMinutes(5))
                    .runForOutput();
        }
        verifyRelocatable();
    }

    /**
     * Verifies that the cache works after a move, because an image and a release archive run from another directory.
     */
    private static void verifyRelocatable() throws IOException {
        Path moved = Files.move(
                ProjectPaths.getDistributionDirectory(),
                ProjectPaths.getDistributionDirectory().resolveSibling("dist-moved"));
        try {
            Command.of(moved.resolve("bin/lakeferry").toString(), "--version")
                    .withEnvironment("JAVA_OPTS", "-XX:AOTMode=on")
                    .runForOutput();
        } finally {
            Files.move(moved, ProjectPaths.getDistributionDirectory());
        }
    }
}
