package dev.lakeferry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.TestDirectory;
import dev.lakeferry.testkit.azure.FaultProxy;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;

/** Loads blobs from an Azurite container, through a fault proxy, into the PostgreSQL table {@code t}. */
@IntegrationTest
abstract class AzureSourceTestBase {
    final Azurite azurite = Azurite.getShared();
    final Postgres postgres = Postgres.getShared();
    final String container = azurite.createContainer();
    final String database = postgres.createUniqueDatabase();

    @AutoClose
    final FaultProxy proxy = FaultProxy.to(azurite);

    @TempDir
    Path tempDirectory;

    final void putBlob(String path, String content) {
        azurite.upload(container, path, content.getBytes(UTF_8));
    }

    /** Returns the manifests of the Azure Connection {@code lake} and its Secret. */
    final String formatAzureConnection(String endpoint, String moreFields, String secretData) {
        return Manifests.formatConnection(
                "lake",
                "azure: {accountName: %s, endpoint: '%s', %s}"
                        .formatted(azurite.getAccountName(), endpoint, moreFields),
                secretData);
    }

    final String formatAccountKeyConnection(String endpoint) {
        return formatAzureConnection(endpoint, "", "account_key: '%s'".formatted(azurite.getAccountKey()));
    }

    final Path writeManifests(String connection, String glob, String filesFields, String syncFields) {
        return new TestDirectory(tempDirectory)
                .write(
                        "m.yaml",
                        connection
                                + Manifests.formatPostgresConnection("target", postgres, database)
                                + Manifests.formatStream(
                                        "t",
                                        "lake",
                                        "files: {path: '%s/%s', %s}".formatted(container, glob, filesFields))
                                + Manifests.formatSync("t", "target", syncFields));
    }

    final CliResult runSync(Path manifests) {
        return CliResult.run("run", "-f", manifests, "-o", "json");
    }

    final CliResult runSync(String connection, String glob) {
        return runSync(writeManifests(connection, glob, "", ""));
    }

    final CliResult runSync(String glob) {
        return runSync(formatAccountKeyConnection(proxy.getEndpoint()), glob);
    }

    /** Returns each row as its values joined by {@code |}. */
    final List<String> query(String sql) {
        return postgres.query(database, sql).stream()
                .map(row -> String.join("|", row))
                .toList();
    }

    final List<String> queryIds() {
        return query("SELECT id FROM t ORDER BY id");
    }
}
