package dev.lakeferry.connector.delta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.cli.CliResult;
import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.FakeUnityCatalog;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@IntegrationTest
class UnityCatalogTest extends DeltaDestinationTestBase {
    private FakeUnityCatalog catalog;

    @BeforeEach
    void startCatalog() throws IOException {
        catalog = new FakeUnityCatalog();
        lake = DeltaTableFixture.createInAzurite(tempDirectory);
        putFile("a.csv", "id\n1\n");
    }

    @AfterEach
    void stopCatalog() {
        catalog.close();
    }

    private String formatCatalogConnection(String token) {
        return Manifests.formatConnection(
                "uc",
                "unityCatalog: {url: '%s', catalog: main, schema: raw}".formatted(catalog.getUrl()),
                "token: " + token);
    }

    private CliResult load(String token, String deltaFields) {
        CliResult run = runManifests(formatCatalogConnection(token)
                + Manifests.formatStream("t", "source", "files: {path: '*'}")
                + Manifests.formatSync("t", "target", "")
                        .replace("table: {}", "delta: {catalogRef: {name: uc}, %s}".formatted(deltaFields)));
        assertThat(run.out() + run.err()).doesNotContain(token);
        return run;
    }

    private String formatTableLocation(String account) {
        return "abfss://%s@%s.dfs.core.windows.net/t".formatted(lake.getBasePath(), account);
    }

    @Test
    void loadsIntoExternalCatalogTable() {
        catalog.register(
                "main.sales é.t",
                "EXTERNAL",
                "DELTA",
                formatTableLocation(Azurite.getShared().getAccountName()));
        load(FakeUnityCatalog.TOKEN, "schema: sales é")
                .assertFailed(2, "there is no Delta table", "Unity Catalog says");
        lake.runSparkSql("CREATE TABLE $t (id int) USING delta");
        catalog.throttleUntil(Instant.now().plusMillis(300), "malformed");
        load(FakeUnityCatalog.TOKEN, "schema: sales é").assertSucceeded();
        assertThat(queryRows()).containsExactly("1");
    }

    @Test
    void resolvesLocalTableOnlyWithinConnection() {
        lake = DeltaTableFixture.createLocal(tempDirectory);
        runAppend().assertSucceeded();
        catalog.register(
                "main.raw.t", "EXTERNAL", "DELTA", lake.resolvePath("t").toUri().toString());
        assertThat(load(FakeUnityCatalog.TOKEN, "").assertSucceeded().filesSkipped())
                .isEqualTo(1);
        catalog.register(
                "main.raw.t",
                "EXTERNAL",
                "DELTA",
                lake.resolvePath("../t").toUri().toString());
        load(FakeUnityCatalog.TOKEN, "").assertFailed(2, "does not reach");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void honorsRetryAfter(boolean isDate) {
        Path manifests =
                new TestDirectory(tempDirectory).write("uc.yaml", formatCatalogConnection(FakeUnityCatalog.TOKEN));
        CliResult.run("check", "-f", manifests);
        // Without the header, the check would make its four attempts within 1.4 s.
        Instant endTime = Instant.now().plusSeconds(3).truncatedTo(ChronoUnit.SECONDS);
        catalog.throttleUntil(
                endTime, isDate ? DateTimeFormatter.RFC_1123_DATE_TIME.format(endTime.atOffset(ZoneOffset.UTC)) : "3");

        assertThat(CliResult.run("check", "-f", manifests).out()).contains("authenticated to the catalog");
        assertThat(catalog.getThrottledRequestCount()).isLessThanOrEqualTo(1);
    }

    @Test
    void reportsReasonForEachRejection() {
        catalog.register("main.managed.t", "MANAGED", "DELTA", formatTableLocation("any"));
        catalog.register("main.plain.t", "EXTERNAL", "CSV", formatTableLocation("any"));
        catalog.register("other.raw.t", "EXTERNAL", "DELTA", formatTableLocation("elsewhere"));
        load(FakeUnityCatalog.TOKEN, "schema: managed").assertFailed(2, "main.managed.t is a MANAGED table");
        load(FakeUnityCatalog.TOKEN, "schema: plain").assertFailed(2, "has the format CSV");
        load(FakeUnityCatalog.TOKEN, "catalog: other").assertFailed(2, "@elsewhere.dfs", "does not reach");
        load(FakeUnityCatalog.TOKEN, "").assertFailed(2, "cannot look up main.raw.t", "404");
        load(FakeUnityCatalog.TOKEN, "schema: a.b").assertFailed(2, "has a dot");
        load("expired-marker", "").assertFailed(2, "the token was rejected");
    }

    @Test
    void checksTokenAndRejectsPlaintextHttp() {
        TestDirectory files = new TestDirectory(tempDirectory);
        assertThat(CliResult.run(
                                "check",
                                "-f",
                                files.write("good.yaml", formatCatalogConnection(FakeUnityCatalog.TOKEN)))
                        .out())
                .contains("authenticated to the catalog");
        CliResult.run("check", "-f", files.write("bad.yaml", formatCatalogConnection("expired")))
                .assertFailed(2, "the token was rejected");
        CliResult.run(
                        "validate",
                        "-f",
                        files.write("plain.yaml", formatCatalogConnection("t").replace("127.0.0.1", "catalog.invalid")))
                .assertFailed(2, "spec.unityCatalog.url", "[INSECURE_ENDPOINT]");
    }
}
