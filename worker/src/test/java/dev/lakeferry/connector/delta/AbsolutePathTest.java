package dev.lakeferry.connector.delta;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.cli.CliResult;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.Manifests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Tests tables whose log refers to files by absolute URIs. */
@IntegrationTest
class AbsolutePathTest extends DeltaDestinationTestBase {
    private static final String COMMIT_PATH = "t/_delta_log/%020d.json";

    private CliResult runPreview() {
        String stream = Manifests.formatStream("mirror", "target", "delta: {path: %s/t}".formatted(lake.getBasePath()));
        return CliResult.run("preview", "-f", writeManifests(stream), "--stream", "mirror", "-o", "jsonl");
    }

    /** Returns a commit that replaces the latest add action with {@code replacement}. */
    private String formatReplacementCommit(JsonNode replacement) {
        ObjectNode removal =
                lake.readActions("add").getLast().deepCopy().asObject().put("deletionTimestamp", 1);
        return "{\"remove\":%s}\n{\"add\":%s}\n".formatted(removal, replacement);
    }

    /** Creates a table of one data file in a container, and replaces the path of that file with a URI below {@code uriTemplate}. */
    private void createTableInContainer(String uriTemplate) {
        lake = DeltaTableFixture.createInAzurite(tempDirectory);
        putFile("a.csv", "id,city,v\n1,São Paulo+1%,old\n2,São Paulo+1%,old\n");
        runSync("Merge", PRIMARY_KEY, "partitionBy: [city]", "").assertSucceeded();
        ObjectNode add = lake.readActions("add").getLast().asObject();
        String directoryUri = uriTemplate
                .replace("CONTAINER", lake.getBasePath())
                .replace("ACCOUNT", Azurite.getShared().getAccountName());
        add.put("path", directoryUri + add.get("path").asString());
        Azurite.getShared()
                .upload(
                        lake.getBasePath(),
                        COMMIT_PATH.formatted(1),
                        formatReplacementCommit(add).getBytes(UTF_8));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "abfss://CONTAINER@ACCOUNT.dfs.core.windows.net/t/",
                "wasbs://CONTAINER@ACCOUNT.blob.core.windows.net/%74/",
                "https://ACCOUNT.blob.core.windows.net/CONTAINER/t/"
            })
    void mergesIntoFileInContainer(String uriTemplate) {
        createTableInContainer(uriTemplate);
        String uri = lake.readActions("add").getLast().get("path").asString();

        putFile("b.csv", "id,city,v\n2,Rio,new\n");
        runMerge().assertSucceeded();

        assertThat(lake.readActions("remove").getLast().get("path").asString()).isEqualTo(uri);
        assertThat(runPreview().out().lines())
                .containsExactlyInAnyOrder(
                        "{\"id\":1,\"city\":\"São Paulo+1%\",\"v\":\"old\"}",
                        "{\"id\":2,\"city\":\"Rio\",\"v\":\"new\"}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "abfss://CONTAINER@other.dfs.core.windows.net/t/",
                "abfss://other@ACCOUNT.dfs.core.windows.net/t/",
                "abfss://CONTAINER@ACCOUNT.dfs.core.windows.net/t2/",
                "https://ACCOUNT.blob.core.windows.net/CONTAINER/t/%2E%2E/u/",
                "s3://CONTAINER/t/",
                "../t2/"
            })
    void rejectsFileOutsideTableDirectory(String uriTemplate) {
        createTableInContainer(uriTemplate);
        runPreview().assertFailed(2, ErrorCode.DELTA_FEATURE_UNSUPPORTED, "outside its directory");
    }

    @Test
    void readsMergesAndReplacesLocalFileWithDeletionVector() throws IOException {
        lake.runSparkSql(
                "CREATE TABLE $t USING delta TBLPROPERTIES ('delta.enableDeletionVectors' = true) AS SELECT id, 'old' AS v FROM range(1, 4, 1, 1)",
                "DELETE FROM $t WHERE id = 2");
        Path table = lake.resolvePath("t");
        ObjectNode add = lake.readActions("add").getLast().asObject();
        add.put("path", table.resolve(add.get("path").asString()).toUri().toString());
        Path vectorFile;
        try (Stream<Path> files = Files.walk(table)) {
            vectorFile = files.filter(file -> file.getFileName().toString().matches(".*deletion_vector_.*\\.bin"))
                    .findFirst()
                    .orElseThrow();
        }
        add.withObjectProperty("deletionVector")
                .put("storageType", "p")
                .put(
                        "pathOrInlineDv",
                        Files.copy(vectorFile, table.resolve("100% moved.bin"))
                                .toUri()
                                .toString());
        Files.writeString(lake.resolvePath(COMMIT_PATH.formatted(2)), formatReplacementCommit(add));
        assertThat(runPreview().out().lines()).containsExactly("{\"id\":1,\"v\":\"old\"}", "{\"id\":3,\"v\":\"old\"}");

        putFile("a.csv", "id,v\n3,new\n");
        runMerge().assertSucceeded();
        assertThat(lake.runSparkSql("SELECT concat(id, v) FROM $t ORDER BY id")).containsExactly("1old", "3new");

        Files.writeString(lake.resolvePath(COMMIT_PATH.formatted(4)), "{\"add\":%s}\n".formatted(add));
        assertThat(runSync("Replace", "", "", "").assertSucceeded().rowsDeleted())
                .isEqualTo(4);
        assertThat(lake.runSparkSql("SELECT concat(id, v) FROM $t")).containsExactly("3new");
    }

    @Test
    void matchesRemoveActionToAddActionAsSparkDoes() throws IOException {
        putFile("a.csv", "id\n1\n");
        runAppend().assertSucceeded();
        ObjectNode removal = lake.readActions("add").getLast().asObject().put("deletionTimestamp", 1);
        removal.put(
                "path",
                lake.resolvePath("t/" + removal.get("path").asString()).toUri().toString());
        Files.writeString(lake.resolvePath(COMMIT_PATH.formatted(1)), "{\"remove\":%s}\n".formatted(removal));

        assertThat(runPreview().out().lines()).hasSameSizeAs(queryRows());
    }
}
