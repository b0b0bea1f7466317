package dev.lakeferry.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Verifies that the committed CRDs match the Java types. {@code ./dev crds} regenerates them. */
class CrdFilesTest {
    private static final Path COMMITTED_DIRECTORY =
            Path.of(System.getProperty("lakeferry.root"), "charts/lakeferry/files/crds");

    @TempDir
    static Path generatedDirectory;

    @BeforeAll
    static void generateCrds() {
        CrdGenerator.generateInto(generatedDirectory);
        if (Boolean.getBoolean("lakeferry.rewrite")) {
            CrdGenerator.generateInto(COMMITTED_DIRECTORY);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"connections", "streams", "syncs"})
    void matchesCommittedCrd(String plural) {
        assertThat(getCrdFile(COMMITTED_DIRECTORY, plural))
                .as("run ./dev crds")
                .hasSameTextualContentAs(getCrdFile(generatedDirectory, plural));
    }

    @ParameterizedTest
    @ValueSource(strings = {"connections", "streams", "syncs"})
    void describesEveryField(String plural) throws IOException {
        assertDescribed(plural, CrdGenerator.getSchema(readGeneratedCrd(plural)));
    }

    /** Client-side apply stores the whole manifest as JSON in an annotation, and annotations are limited to 256 KiB. */
    @ParameterizedTest
    @ValueSource(strings = {"connections", "streams", "syncs"})
    void fitsClientSideApplyLimit(String plural) throws IOException {
        assertThat(new KubernetesSerialization()
                        .asJson(readGeneratedCrd(plural))
                        .getBytes(UTF_8)
                        .length)
                .isLessThan(250_000);
    }

    @Test
    void matchesCommittedApiReference() throws IOException {
        Path page = Path.of(System.getProperty("lakeferry.root"), "docs/api.md");
        String expected = ApiReference.render(
                List.of(readGeneratedCrd("connections"), readGeneratedCrd("streams"), readGeneratedCrd("syncs")));
        if (Boolean.getBoolean("lakeferry.rewrite")) {
            Files.writeString(page, expected);
        }
        assertThat(page).as("run ./dev crds").hasContent(expected);
    }

    private static CustomResourceDefinition readGeneratedCrd(String plural) throws IOException {
        return new KubernetesSerialization()
                .unmarshal(Files.readString(getCrdFile(generatedDirectory, plural)), CustomResourceDefinition.class);
    }

    private static void assertDescribed(String path, JSONSchemaProps field) {
        assertThat(field.getDescription()).as(path).isNotBlank();
        if (path.endsWith("." + ApiReference.KUBERNETES_FIELD)) {
            return;
        }
        JSONSchemaProps object =
                field.getItems() == null ? field : field.getItems().getSchema();
        object.getProperties().forEach((name, child) -> assertDescribed(path + "." + name, child));
    }

    private static Path getCrdFile(Path directory, String plural) {
        return directory.resolve(plural + ".lakeferry.dev-v1.yml");
    }
}
