package dev.lakeferry.e2e;

import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.ProjectPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A row of {@code invalid-manifests.txt}, which verifies that the command line and the API server enforce the same
 * rules.
 */
record InvalidManifest(String yaml, String expectedValidateMessage, Optional<String> expectedApiServerMessage) {
    static List<InvalidManifest> readAll() throws IOException {
        List<String> lines = Files.readAllLines(
                ProjectPaths.getRoot().resolve("testing/e2e/src/test/resources/invalid-manifests.txt"));
        List<InvalidManifest> rows = new ArrayList<>();
        for (String line : lines) {
            if (!line.startsWith("#")) {
                String[] cells = line.split(" \\| ", -1);
                rows.add(new InvalidManifest(
                        Manifests.formatResource(cells[0], "row-" + rows.size(), cells[1]),
                        cells[2],
                        Optional.of(cells[3]).filter(message -> !message.equals("-"))));
            }
        }
        return rows;
    }
}
