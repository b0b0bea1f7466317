package dev.lakeferry.testkit;

import java.nio.file.Path;

/** Paths within the repository checkout. */
public final class ProjectPaths {
    private ProjectPaths() {}

    /**
     * Returns the repository root, which Maven and {@code ./dev} pass as the system property {@code lakeferry.root}.
     */
    public static Path getRoot() {
        String root = System.getProperty("lakeferry.root");
        if (root == null) {
            throw new IllegalStateException("Set the system property lakeferry.root to the repository root.");
        }
        return Path.of(root).toAbsolutePath().normalize();
    }

    /** Returns the directory of the distribution built by {@code ./dev build}. */
    public static Path getDistributionDirectory() {
        return getRoot().resolve("target/dist");
    }

    /** Returns the text of a file in the checkout. */
    public static String readFile(String path) {
        return Command.readFile(getRoot().resolve(path));
    }
}
