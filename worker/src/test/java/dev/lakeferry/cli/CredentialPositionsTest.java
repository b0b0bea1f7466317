package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.Json;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.runtime.manifest.ManifestParser;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.ProjectPaths;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Puts a marker credential in every argument and manifest position, and checks that it is never printed. No command here
 * connects to anything. {@code -Dcredentials.samples=100} tries every credential in every position.
 */
class CredentialPositionsTest {
    private static final int SAMPLES_PER_POSITION = Integer.getInteger("credentials.samples", 1);
    private static final String MARKER = "zqx";
    private static final List<String> SECRETS = List.of("zqx", "Zqx7", "Zqx7+Zqx8/Zqx9Zqx0Zqx1Zqx2Zqx3==");
    private static final List<String> FORMS = List.of(
            "https://127.0.0.1:1/acme/box/a.csv?sv=2024-01-01&sp=r&sig=$",
            "sv=2024-01-01&sig=$&sp=r",
            "postgresql://app:$@127.0.0.1:1/dw",
            "postgres://app@server:a@$@127.0.0.1:1/dw",
            "postgresql://127.0.0.1:1/dw?user=app&password=$",
            "host=127.0.0.1 password=$ port=1",
            "AccountName=acme;AccountKey=$;BlobEndpoint=http://127.0.0.1:1/acme",
            "BlobEndpoint=http://127.0.0.1:1/acme;SharedAccessSignature=sv=1&sig=$",
            "az://?account_name=acme;account_key=$;account_host=127.0.0.1:1",
            "az://?account_host=127.0.0.1:1&account_name=acme,client_secret=$",
            "az://?account_host=127.0.0.1:1&sas_token=sv%3D1%26sig%3D$");

    private final Random random = new Random(Long.getLong("credentials.seed", 1));
    private final List<String> leaks = new ArrayList<>();

    @TempDir
    Path directory;

    @Test
    void hidesCredentialInEveryArgument() {
        TestDirectory testDirectory = new TestDirectory(directory);
        String file = testDirectory.write("in/a.csv", "id\n1\n").toString();
        String manifests = testDirectory
                .write(
                        "m.yaml",
                        Manifests.formatLocalConnection("local", directory)
                                + Manifests.formatStream("a", "local", "files: {path: in/a.csv}"))
                .toString();
        String config = testDirectory.write("bruin.yml", "connections: {}").toString();
        List<String> pod = List.of("--plan", file, "--secrets", file, "--claims", file, "--termination-log", file);
        List<List<String>> commands = List.of(
                List.of("run", "-f", manifests),
                List.of("validate", "-f", manifests),
                List.of("check", "-f", manifests),
                List.of("preview", "-f", manifests),
                List.of("preview", file, "--set", "csv.header=FromFile"),
                List.of("import", "bruin", "--config", config, "--environment", "default", config),
                createIngestArguments("postgresql://app@127.0.0.1:1/dw", "file://" + directory),
                createIngestArguments("file://" + directory, "postgresql://app@127.0.0.1:1/dw"),
                Stream.concat(Stream.of("job", "--trigger", "{}"), pod.stream()).toList(),
                Stream.concat(Stream.of("check-job"), pod.stream()).toList(),
                List.of("help", "run"),
                List.of("completion"));
        for (List<String> command : commands) {
            for (int index = 0; index < command.size(); index++) {
                for (String credential : listSampleCredentials()) {
                    List<String> replaced = new ArrayList<>(command);
                    replaced.set(index, credential);
                    recordLeak(replaced);
                    List<String> inserted = new ArrayList<>(command);
                    inserted.add(index + 1, credential);
                    recordLeak(inserted);
                }
            }
            CommandLine subcommand =
                    Lakeferry.createCommandLine().getSubcommands().get(command.getFirst());
            for (String option : subcommand.getCommandSpec().optionsMap().keySet()) {
                for (String credential : listSampleCredentials()) {
                    List<String> arguments = new ArrayList<>(command);
                    int index = arguments.indexOf(option);
                    if (index >= 0
                            && subcommand
                                            .getCommandSpec()
                                            .findOption(option)
                                            .arity()
                                            .max()
                                    > 0) {
                        arguments.subList(index, index + 2).clear();
                    }
                    arguments.add(option + "=" + credential);
                    recordLeak(arguments);
                }
            }
            recordLeak(Stream.concat(command.stream(), Stream.of("--password", MARKER))
                    .toList());
        }
        assertThat(leaks).isEmpty();
    }

    private static List<String> createIngestArguments(String sourceUri, String destinationUri) {
        return List.of(
                "ingest",
                "--print-manifests",
                "--source-uri",
                sourceUri,
                "--source-table",
                "a",
                "--dest-uri",
                destinationUri,
                "--dest-table",
                "a",
                "--incremental-strategy",
                "merge",
                "--primary-key",
                "id");
    }

    /** The positions come from the CRD schemas, so a new field is covered without a change here. */
    @ParameterizedTest
    @ValueSource(strings = {"Connection", "Stream", "Sync"})
    void hidesCredentialInEveryManifestField(String kind) throws IOException {
        Path base = new TestDirectory(directory)
                .write(
                        "base.yaml",
                        Manifests.formatResource(
                                        "Connection",
                                        "a",
                                        "azure: {accountName: acme, endpoint: 'https://127.0.0.1:1/acme'}")
                                + Manifests.formatStream("a", "a", "files: {path: box/a.csv}")
                                + Manifests.formatResource(
                                        "Sync",
                                        "a",
                                        "streams: [{name: a}], mode: Append, destination: {connectionRef: {name: a}, files: {path: box/out}}"));
        Path crd = ProjectPaths.getRoot()
                .resolve("charts/lakeferry/files/crds/%ss.lakeferry.dev-v1.yml"
                        .formatted(kind.toLowerCase(Locale.ROOT)));
        JsonNode schema = ManifestParser.parseDocuments(crd)
                .getFirst()
                .requiredAt("/spec/versions/0/schema/openAPIV3Schema/properties/spec");
        List<String> pointers =
                new ArrayList<>(List.of("/apiVersion", "/kind", "/metadata/name", "/metadata/namespace"));
        collectPointers(schema, "/spec", pointers);
        assertThat(pointers).hasSizeGreaterThan(25);

        for (String pointer : pointers) {
            for (String credential : listSampleCredentials()) {
                for (JsonNode value : List.of(
                        StringNode.valueOf(credential),
                        JsonNodeFactory.instance.objectNode().put(credential, "a"))) {
                    StringBuilder yaml = new StringBuilder();
                    for (JsonNode resource : ManifestParser.parseDocuments(base)) {
                        if (resource.path("kind").asString().equals(kind)) {
                            setValue(resource, JsonPointer.compile(pointer), value, schema);
                        }
                        yaml.append("---\n").append(Json.write(resource)).append('\n');
                    }
                    recordLeak(List.of(
                            "validate",
                            "-f",
                            new TestDirectory(directory)
                                    .write("m.yaml", yaml.toString())
                                    .toString()));
                }
            }
        }
        assertThat(leaks).isEmpty();
    }

    private static void collectPointers(JsonNode schema, String pointer, List<String> pointers) {
        pointers.add(pointer);
        if (schema.has("items")) {
            collectPointers(schema.get("items"), pointer + "/0", pointers);
        }
        if (schema.has("additionalProperties")) {
            pointers.add(pointer + "/password");
        }
        schema.path("properties")
                .properties()
                .forEach(field -> collectPointers(field.getValue(), pointer + "/" + field.getKey(), pointers));
    }

    /** Also fills the required fields beside the value, without which validation would not reach it. */
    private static void setValue(JsonNode resource, JsonPointer pointer, JsonNode value, JsonNode specSchema) {
        JsonPointer parent = pointer.head();
        if (pointer.last().getMatchingIndex() == 0) {
            ArrayNode array = resource.withArray(parent);
            array.removeAll().add(value);
            return;
        }
        ObjectNode object = resource.withObject(parent);
        String schemaPointer = parent.toString()
                .replaceFirst("^/spec", "")
                .replaceAll("/([a-zA-Z]+)", "/properties/$1")
                .replace("/0", "/items");
        if (parent.toString().startsWith("/spec")) {
            specSchema
                    .at(schemaPointer)
                    .path("required")
                    .forEach(name -> object.putIfAbsent(name.asString(), StringNode.valueOf("a")));
        }
        object.set(pointer.last().getMatchingProperty(), value);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "stringData: {username: u, password:$}",
                "stringData: {username: u, password $}",
                "stringData: {username: u, password: a,$}",
                "stringData: {username: u, password: {$}}",
                "stringData: {username: u, password: *$}",
                "stringData: {username: u, password: !$ [}",
                "stringData: {username: u, password: '$}",
                "stringData: {username: u, $: a, $: b}",
                "stringData: {username: u, uri: $}",
                "stringData:\n  username: u\n  password:$",
                "stringData:\n  password:$: a: b",
                "stringData: {username: u}\npassword:$:",
                "stringData: password=$",
                "data: {password: $!}",
                "data: {password=$: '!'}"
            })
    void hidesValueInMalformedSecret(String body) {
        for (String secret : SECRETS) {
            Path file = new TestDirectory(directory)
                    .write(
                            "m.yaml",
                            "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n" + body.replace("$", secret) + "\n"
                                    + Manifests.formatResource(
                                            "Connection",
                                            "a",
                                            "postgres: {host: 127.0.0.1, database: dw}, secretRef: {name: a}"));
            assertThat(recordLeak(List.of("validate", "-f", file.toString())).status())
                    .isEqualTo(2);
        }
        assertThat(leaks).isEmpty();
    }

    @Test
    void hidesSecretValueThatIsRepeatedInSpec() {
        Path file = new TestDirectory(directory)
                .write(
                        "m.yaml",
                        Manifests.formatConnection(
                                        "a", "postgres: {host: 127.0.0.1, database: dw}", "username: u, password: Zqx7")
                                + Manifests.formatStream("a", "Zqx7", "table: {name: t}"));

        CliResult.run("validate", "-f", file)
                .assertFailed(2, ErrorCode.RESOURCE_NOT_FOUND, "Connection '***' is not among the manifests");
    }

    @Test
    void printsDataRowsUnchanged() {
        String url = "https://127.0.0.1:1/box/a.csv?sig=Zqx7";
        Path file = new TestDirectory(directory).write("a.csv", "id,url\n1," + url + "\n");

        assertThat(CliResult.run("preview", file).out()).contains(url);
        assertThat(CliResult.run("preview", file, "-o", "jsonl").out()).contains(url);
    }

    @Test
    void keepsOrdinaryErrorsUseful() {
        CliResult.run("preview", "orders/2027.csv")
                .assertFailed(
                        2,
                        ErrorCode.LOCAL_PATH_NOT_ACCESSIBLE,
                        "there is no file orders/2027.csv [LOCAL_PATH_NOT_ACCESSIBLE]");
        CliResult.run("rnu").assertFailed(2, ErrorCode.INVALID_ARGUMENT, "Unknown command: 'rnu'");
        CliResult.run("run", "--ful-refresh", "-f", "m.yaml")
                .assertFailed(2, ErrorCode.INVALID_ARGUMENT, "Unknown option: '--ful-refresh'");
        CliResult.run("run", "-f", "m.yaml", "-o", "yaml")
                .assertFailed(2, ErrorCode.INVALID_ARGUMENT, "'--output': expected text|json");
        CliResult.run(createIngestArguments("postgresql://a b", "file://out").toArray())
                .assertFailed(2, ErrorCode.INVALID_CONNECTION_URI, "postgresql://user:password@host:port/database");
        CliResult.run(createIngestArguments("az://?account_name=acme;account_key=a", "file://out")
                        .toArray())
                .assertFailed(2, ErrorCode.INVALID_CONNECTION_URI, "Separate its parameters with '&'");
        assertThat(CliResult.run("ingest", "--help").out()).doesNotContain("***");
    }

    private List<String> listSampleCredentials() {
        List<String> credentials = new ArrayList<>();
        FORMS.forEach(form -> SECRETS.forEach(secret -> credentials.add(form.replace("$", secret))));
        Collections.shuffle(credentials, random);
        return credentials.subList(0, Math.min(SAMPLES_PER_POSITION, credentials.size()));
    }

    private CliResult recordLeak(List<String> arguments) {
        // A verbose log is a superset of the default one, and includes the message of every cause.
        List<String> logOptions =
                List.of("--verbose", random.nextBoolean() ? "--log-format=text" : "--log-format=json");
        CliResult result = CliResult.run(
                Stream.concat(arguments.stream(), logOptions.stream()).toArray());
        (result.out() + result.err())
                .lines()
                .filter(line -> line.toLowerCase(Locale.ROOT).contains(MARKER))
                .forEach(leaks::add);
        return result;
    }
}
