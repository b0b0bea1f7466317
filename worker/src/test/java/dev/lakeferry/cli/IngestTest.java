package dev.lakeferry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.azure.storage.blob.models.BlobItem;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.testkit.Gzip;
import dev.lakeferry.testkit.TestDirectory;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The command lines of omniload's manual and the assets of Bruin's, with the emulator's address added. */
class IngestTest extends AzureSourceTestBase {
    private static String urlEncode(String value) {
        return URLEncoder.encode(value, UTF_8);
    }

    private String formatAzureUri(String scheme) {
        return "%s://?account_name=%s&account_key=%s&account_host=%s"
                .formatted(scheme, azurite.getAccountName(), urlEncode(azurite.getAccountKey()), azurite.getEndpoint());
    }

    private String getDuckDbUri() {
        return "duckdb:///" + tempDirectory.resolve("local.duckdb");
    }

    private String getPostgresUri() {
        return "postgresql://%s:%s@127.0.0.1:%d/%s"
                .formatted(postgres.getUsername(), postgres.getPassword(), postgres.getPort(), database);
    }

    private List<String> queryDuckDb(String sql) throws SQLException {
        return DuckDbFiles.queryDatabase(tempDirectory.resolve("local.duckdb"), sql);
    }

    private static CliResult runIngest(
            String source, String table, String destination, String target, String... extraArguments) {
        return CliResult.run(Stream.concat(
                        Stream.of(
                                "ingest",
                                "--source-uri",
                                source,
                                "--source-table",
                                table,
                                "--dest-uri",
                                destination,
                                "--dest-table",
                                target,
                                "-o",
                                "json"),
                        Stream.of(extraArguments))
                .toArray());
    }

    private List<String> listBlobNames(String containerName) {
        return azurite.getOrCreateContainer(containerName).listBlobs().stream()
                .map(BlobItem::getName)
                .filter(name -> !name.contains("_lakeferry/"))
                .toList();
    }

    @Test
    void ingestsAzureIntoDuckDb() throws Exception {
        putBlob("path/to/data.csv", "id\n1\n");
        azurite.upload(container, "logs/event-data.csv.gz", Gzip.compress("id\n2\n"));
        putBlob("logs/event-data", "{\"id\":3}");
        azurite.upload(
                container,
                "events/2024/a.parquet",
                DuckDbFiles.writeParquet(tempDirectory.resolve("a.parquet"), "SELECT 4 AS id"));
        String sas = "az://?account_name=%s&sas_token=%s&account_host=%s"
                .formatted(
                        azurite.getAccountName(),
                        urlEncode(azurite.generateAccountSas()),
                        urlEncode(azurite.getEndpoint()));

        runIngest(sas, container + "/path/to/data.csv", getDuckDbUri(), "public.my_data")
                .assertSucceeded();
        runIngest(formatAzureUri("az"), container + "/logs/event-data.csv.gz", getDuckDbUri(), "logs.events")
                .assertSucceeded();
        runIngest(formatAzureUri("az"), container + "/logs/event-data#jsonl", getDuckDbUri(), "hinted")
                .assertSucceeded();
        runIngest(formatAzureUri("adls"), container + "/events/2024/*.parquet", getDuckDbUri(), "analytics.events")
                .assertSucceeded();
        runIngest(formatAzureUri("az"), container + "/*/.csv", getDuckDbUri(), "testdrive.data")
                .assertSucceeded();
        assertThat(queryDuckDb("FROM public.my_data, logs.events, hinted, analytics.events, testdrive.data"))
                .containsExactly("1|2|3|4|1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"az", "abfss"})
    void ingestsDuckDbIntoNewContainer(String scheme) throws Exception {
        queryDuckDb("CREATE SCHEMA public; CREATE TABLE public.users AS SELECT 1 AS id");
        String newContainer = "new-" + UUID.randomUUID();
        for (int run = 0; run < 2; run++) {
            assertThat(runIngest(getDuckDbUri(), "public.users", formatAzureUri(scheme), newContainer + "/records")
                            .assertSucceeded()
                            .rowsWritten())
                    .isEqualTo(1);
        }
        assertThat(listBlobNames(newContainer))
                .singleElement()
                .asString()
                .matches("records/users/[\\d.]+\\.\\w+\\.parquet");
        runIngest(formatAzureUri(scheme), newContainer + "/**", getPostgresUri(), "t")
                .assertSucceeded();
        assertThat(queryIds()).containsExactly("1");
    }

    @Test
    void ingestsLocalCsvWithConnectionStringAndLayout() {
        Path csv = new TestDirectory(tempDirectory).write("local/users [1].txt", "id\n1\n");
        runIngest(
                        "csv://" + csv,
                        "users",
                        "az://?api_version=1&layout=%s&connection_string=%s"
                                .formatted(
                                        urlEncode("{table_name}/{YYYY}/{file_id}"),
                                        urlEncode(azurite.getConnectionString())),
                        container + "/users")
                .assertSucceeded();
        assertThat(listBlobNames(container)).singleElement().asString().matches("users/users/\\d{4}/\\w+\\.parquet");
    }

    @Test
    void appliesIncrementalStrategies() {
        putBlob("a.csv", "id,v\n1,a\n");
        String glob = container + "/*.csv";
        runIngest(formatAzureUri("az"), glob, getPostgresUri(), "t").assertSucceeded();
        runIngest(formatAzureUri("az"), glob, getPostgresUri(), "t").assertSucceeded();
        runIngest(formatAzureUri("az"), glob, getPostgresUri(), "t", "--filesystem-incremental")
                .assertSucceeded();
        assertThat(queryIds()).containsExactly("1", "1");
        runIngest(formatAzureUri("az"), glob, getPostgresUri(), "t", "--filesystem-incremental", "--full-refresh")
                .assertSucceeded();
        putBlob("b.csv", "id,v\n1,b\n2,c\n");
        runIngest(
                        formatAzureUri("az"),
                        glob,
                        getPostgresUri(),
                        "t",
                        "--incremental-strategy",
                        "merge",
                        "--primary-key",
                        "id")
                .assertSucceeded();
        assertThat(query("SELECT * FROM t ORDER BY id")).containsExactly("1|b", "2|c");
        for (int run = 0; run < 2; run++) {
            assertThat(runIngest(
                                    getPostgresUri(),
                                    "query:SELECT * FROM t",
                                    getDuckDbUri(),
                                    "t",
                                    "--incremental-strategy",
                                    "append",
                                    "--incremental-key",
                                    "id")
                            .assertSucceeded()
                            .rowsWritten())
                    .isEqualTo(2 - 2 * run);
        }
    }

    @Test
    void reportsInvalidArgumentsWithoutCredentials() {
        String key = urlEncode(azurite.getAccountKey());
        assertThat(List.of(
                        runIngest(formatAzureUri("s3"), "a/b", getDuckDbUri(), "t")
                                .assertFailed(2, ErrorCode.INVALID_CONNECTION_URI, "--source-uri", "must start with"),
                        runIngest(formatAzureUri("az") + "&api_version=1", "a/b", getDuckDbUri(), "t")
                                .assertFailed(2, ErrorCode.INVALID_CONNECTION_URI, "api_version"),
                        runIngest(formatAzureUri("az") + "&sas_token=sig%3D1", "box/b", getDuckDbUri(), "t")
                                .assertFailed(2, ErrorCode.CONFLICTING_CONNECTION_SETTINGS, "ambiguous"),
                        runIngest(formatAzureUri("az"), "box/b", getDuckDbUri(), "t", "--incremental-strategy", "scd2")
                                .assertFailed(2, ErrorCode.INVALID_ARGUMENT, "append, replace or merge"),
                        runIngest(getDuckDbUri(), "t", formatAzureUri("az") + "&layout=../{file_id}", "box/b")
                                .assertFailed(2, ErrorCode.INVALID_PATH_PATTERN, "inside its directory"),
                        runIngest(
                                        getDuckDbUri(),
                                        "t",
                                        formatAzureUri("az"),
                                        "box/b",
                                        "--dest-url",
                                        formatAzureUri("az"))
                                .assertFailed(2, ErrorCode.INVALID_ARGUMENT, "--dest-url")))
                .allSatisfy(run -> assertThat(run.toString()).doesNotContain(key, azurite.getAccountKey()));
    }

    @Test
    void runsPrintedManifestsAfterPlaceholderSubstitution() {
        putBlob("a.csv", "id\n1\n");
        CliResult printed = runIngest(
                formatAzureUri("az"),
                container + "/*.csv",
                getPostgresUri(),
                "public.t",
                "--print-manifests",
                "--filesystem-incremental");
        assertThat(query("SELECT to_regclass('t') IS NULL")).containsExactly("t");
        assertThat(runWithCredentials(printed).assertSucceeded().rowsWritten()).isEqualTo(1);
        assertThat(queryIds()).containsExactly("1");
    }

    private CliResult runWithCredentials(CliResult printed) {
        assertThat(printed.status()).as(printed.err()).isZero();
        assertThat(printed.toString()).doesNotContain(azurite.getAccountKey(), postgres.getPassword());
        return runSync(new TestDirectory(tempDirectory)
                .write(
                        "filled.yaml",
                        printed.out()
                                .replace("<account_key>", azurite.getAccountKey())
                                .replace("<username>", postgres.getUsername())
                                .replace("<password>", postgres.getPassword())
                                .replace("<uri>", getPostgresUri())));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void importsAndRunsBruinAssets(boolean wholeConfig) {
        putBlob("exports/users/a.csv", "id\n1\n");
        putBlob("records/fees.log", "id\n2\n");
        String adls = "adls: [{name: My_Adls, account_name: %s, account_key: '%s', account_host: '%s', layout: x}]"
                .formatted(azurite.getAccountName(), azurite.getAccountKey(), azurite.getEndpoint());
        TestDirectory files = new TestDirectory(tempDirectory);
        Path config = files.write(
                ".bruin.yml",
                !wholeConfig
                        ? "connections: {%s}".formatted(adls)
                        : """
                default_environment: prod
                environments:
                  prod:
                    connections: {%s, postgres: [{name: postgres, username: u, password: %s, host: 127.0.0.1, port: %d, database: %s, ssl_mode: allow}]}
                """.formatted(adls, postgres.getPassword(), postgres.getPort(), database));
        String asset =
                "{name: public.%s, type: ingestr, connection: postgres, parameters: {source_connection: My_Adls, source_table: '%s/%s', destination: postgres, %s}}";
        CliResult printed = CliResult.run(
                "import",
                "bruin",
                "--config",
                config,
                files.write("users.yml", asset.formatted("adls_users", container, "exports/users/*.csv", "")),
                files.write(
                        "fees.yml",
                        asset.formatted(
                                "fees", container, "records/fees.log", "file_type: csv, loader_file_format: csv")));
        assertThat(printed.err()).contains("the parameter loader_file_format is ignored");
        for (int run = 0; run < 2; run++) {
            assertThat(runWithCredentials(printed).status()).isZero();
        }
        assertThat(query("SELECT adls_users.id, fees.id FROM adls_users, fees")).containsExactly("1|2");
    }

    @Test
    void redactsUriPassedAsTableName() {
        CliResult swapped = runIngest("csv://a.csv", "a", getDuckDbUri(), formatAzureUri("az"))
                .assertFailed(2, ErrorCode.INVALID_ARGUMENT, "--dest-uri");

        assertThat(swapped.err()).doesNotContain("account_key");
    }

    @Test
    void disambiguatesBruinConnectionsWithEqualLabels() {
        TestDirectory files = new TestDirectory(tempDirectory);
        String asset =
                "{name: %s, type: ingestr, connection: duck, parameters: {source_connection: %s, source_table: box/a.csv}}";

        CliResult imported = CliResult.run(
                "import",
                "bruin",
                "--config",
                files.write(
                        ".bruin.yml",
                        "connections: {duckdb: [{name: duck, path: a.db}], adls: [{name: my-adls, account_name: first}, {name: My_ADLS, account_name: other}]}"),
                files.write("a.yml", asset.formatted("a", "my-adls")),
                files.write("b.yml", asset.formatted("b", "My_ADLS")));

        assertThat(imported.out()).containsSubsequence("\"first\"", "\"my-adls-2\"", "\"other\"", "\"my-adls-2\"");
    }
}
