package dev.lakeferry.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.ProjectPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValidateTest {
    private static final Pattern YAML_BLOCK = Pattern.compile("(?s)```yaml\n(apiVersion.*?)```");

    @TempDir
    Path tempDirectory;

    private Command.Result validate(String manifests) throws IOException {
        return Command.ofLakeferry(
                        "validate",
                        "-f",
                        Files.writeString(tempDirectory.resolve("m.yaml"), manifests)
                                .toString())
                .run();
    }

    @Test
    void reportsAllInvalidManifests() throws IOException {
        List<InvalidManifest> rows = InvalidManifest.readAll();
        Command.Result result =
                validate(rows.stream().map(InvalidManifest::yaml).collect(joining()));
        assertThat(result.exitStatus()).isEqualTo(2);
        assertThat(result.err().lines().toList())
                .zipSatisfy(
                        rows,
                        (line, row) -> assertThat(line)
                                .startsWith("error: ")
                                .contains("m.yaml", row.expectedValidateMessage()));
    }

    @Test
    void checksReferencesWithoutRequiringSecret() throws IOException {
        String lake =
                Manifests.formatResource("Connection", "lake", "azure: {accountName: acme}, secretRef: {name: absent}");
        String stream = Manifests.formatStream("s", "lake", "files: {path: box/*.csv}");
        assertThat(validate(lake + stream)).satisfies(result -> {
            assertThat(result.exitStatus()).isZero();
            assertThat(result.err()).contains("Secret 'absent' is not among the manifests");
        });
        assertThat(validate(stream).err()).contains("Connection 'lake' is not among the manifests");
        assertThat(validate(lake + stream + Manifests.formatSync("s", "lake", ""))
                        .err())
                .contains("a table needs a postgres or duckdb Connection");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "password: 'MARKER",
                "password: [MARKER]",
                "password: MARKER, password: MARKER",
                "password: *MARKER: x",
                "uri: MARKER"
            })
    void redactsMalformedSecret(String data) throws IOException {
        Command.Result result = validate(Manifests.formatConnection("pg", "postgres: {}", data));
        assertThat(result.exitStatus()).isEqualTo(2);
        assertThat(result.out() + result.err()).contains("m.yaml").doesNotContain("MARKER", "\tat ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"quickstart", "kubernetes"})
    void acceptsExamples(String example) {
        assertThat(Command.ofLakeferry("validate", "-f", example)
                        .withWorkingDirectory(ProjectPaths.getRoot().resolve("examples"))
                        .runForOutput())
                .contains("Syncs [orders]");
    }

    /** A manifest in the docs may refer to the Connections of the example. */
    @Test
    void acceptsManifestsInDocs() throws IOException {
        List<String> blocks = new ArrayList<>();
        try (Stream<Path> docs =
                Files.walk(ProjectPaths.getRoot().resolve("docs")).filter(Files::isRegularFile)) {
            for (Path page : Stream.concat(Stream.of(ProjectPaths.getRoot().resolve("README.md")), docs)
                    .toList()) {
                YAML_BLOCK.matcher(Files.readString(page)).results().forEach(block -> blocks.add(block.group(1)));
            }
        }
        String connections =
                Files.readString(ProjectPaths.getRoot().resolve("examples/kubernetes/connections.yaml")) + "---\n";
        assertThat(blocks).isNotEmpty().allSatisfy(block -> {
            Command.Result result = validate(block.contains("kind: Connection") ? block : connections + block);
            assertThat(result.exitStatus()).as(result.err()).isZero();
        });
    }
}
