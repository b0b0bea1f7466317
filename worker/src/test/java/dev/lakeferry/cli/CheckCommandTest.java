package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.testkit.Loopback;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.TestDirectory;
import dev.lakeferry.testkit.azure.FakeDataLakeServer;
import dev.lakeferry.testkit.azure.FaultProxy;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckCommandTest extends AzureSourceTestBase {
    private CliResult runCheck(String manifests) {
        return CliResult.run(
                "check", "-o", "json", "-f", new TestDirectory(tempDirectory).write("check.yaml", manifests));
    }

    @Test
    void authenticatesToEachStoreWithoutWriting() {
        CliResult check = runCheck(formatAccountKeyConnection(proxy.getEndpoint())
                + Manifests.formatPostgresConnection("pg", postgres, database)
                + Manifests.formatLocalConnection("files", tempDirectory)
                + Manifests.formatLocalConnection("output", tempDirectory.resolve("new"))
                + Manifests.formatResource("Connection", "duck", "duckdb: {path: new/dw.duckdb}"));
        assertThat(check.status()).as(check.err()).isZero();
        assertThat(check.out().lines().filter(line -> line.contains("\"reason\":\"SignedIn\"")))
                .hasSize(4);
        assertThat(check.out()).contains("the directory does not exist yet");
        assertThat(check.out()).contains("with AccountKey", "\"hierarchicalNamespace\":false");
        assertThat(proxy.getRequests()).allMatch(request -> request.method().matches("GET|HEAD"));
        assertThat(tempDirectory.resolve("new")).doesNotExist();
        assertThat(query("SELECT 1 FROM pg_tables WHERE schemaname = 'public'")).isEmpty();
    }

    @Test
    void reportsEveryFailedConnection() {
        CliResult check = runCheck(formatAzureConnection(azurite.getEndpoint(), "", "account_key: d3Jvbmc=")
                        + Manifests.formatPostgresConnection("pg", postgres, database)
                                .replace(postgres.getPassword(), "wrong")
                        + Manifests.formatLocalConnection("files", tempDirectory.resolve("absent"))
                        + Manifests.formatStream("t", "files", "files: {path: '*'}")
                        + Manifests.formatResource("Connection", "duck", "duckdb: {path: check.yaml/dw.duckdb}")
                        + Manifests.formatLocalConnection("good", tempDirectory))
                .assertFailed(
                        2,
                        "lake: cannot list the containers",
                        "Check the account key",
                        "pg: ",
                        "does not exist",
                        "cannot be written");
        assertThat(check.out().lines().filter(line -> line.contains("Failed"))).hasSize(4);
        assertThat(check.out()).contains("the directory can be read");
    }

    @Test
    void reportsUnreachableStoreAsTransient() {
        String endpoint = "http://127.0.0.1:%d/%s".formatted(Loopback.findFreePort(), azurite.getAccountName());
        assertThat(runCheck(formatAccountKeyConnection(endpoint))
                        .assertFailed(1, ErrorCode.SERVICE_UNAVAILABLE, "no response")
                        .out())
                .contains("\"reason\":\"Unreachable\"");
    }

    @Test
    void detectsHierarchicalAccount() {
        try (FakeDataLakeServer lake = FakeDataLakeServer.start(azurite)) {
            assertThat(runCheck(formatAccountKeyConnection(lake.getEndpoint())).out())
                    .contains("\"hierarchicalNamespace\":true");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void acceptsDirectoryScopedSasToken(boolean hierarchical) {
        putBlob("team/a.csv", "id\n1\n");
        putBlob("other/b.csv", "id\n2\n");
        try (FakeDataLakeServer lake = FakeDataLakeServer.start(azurite);
                FaultProxy scopedProxy = FaultProxy.to(hierarchical ? lake.getEndpoint() : azurite.getEndpoint())
                        .restrictToPrefix(container, "team/")) {
            String connection = formatAzureConnection(
                    scopedProxy.getEndpoint(),
                    hierarchical ? "hierarchicalNamespace: true" : "",
                    "sas_token: '%s'".formatted(azurite.generateContainerSas(container, "rl")));
            assertThat(runCheck(connection).out()).contains("\"outcome\":\"Succeeded\",\"reason\":\"Untried\"");
            CliResult.run("check", "-f", writeManifests(connection, "other/*.csv", "", ""))
                    .assertFailed(2, ErrorCode.STORAGE_ACCESS_DENIED, "covers this container and directory");

            Path manifests = writeManifests(connection, "team/*.csv", "", "");
            assertThat(CliResult.run("check", "-f", manifests, "--connection", "lake"))
                    .isEqualTo(new CliResult(
                            0,
                            "lake: authenticated to the account 'devstoreaccount1' with SasToken, and looked at '%s/team/'\n"
                                    .formatted(container),
                            ""));
            runSync(manifests).assertSucceeded();
        }
        assertThat(queryIds()).containsExactly("1");
    }

    @Test
    void rejectsExpiredOrInvalidSasToken() {
        runCheck(formatAzureConnection(
                        azurite.getEndpoint(), "", "sas_token: '%s'".formatted(azurite.generateExpiredSas(container))))
                .assertFailed(2, ErrorCode.STORAGE_ACCESS_DENIED, "expired at");
        runCheck(formatAzureConnection(
                        azurite.getEndpoint(),
                        "",
                        "sas_token: '%s'".formatted(azurite.generateAccountSas().replace("sig=", "sig=A"))))
                .assertFailed(2, ErrorCode.STORAGE_ACCESS_DENIED, "SAS token is complete");
    }
}
