package dev.lakeferry.operator.sync;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lakeferry.api.connection.Connection;
import dev.lakeferry.api.stream.Stream;
import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.api.sync.SyncStatus;
import dev.lakeferry.operator.MockClusterTestBase;
import dev.lakeferry.testkit.Manifests;
import java.util.Map;

/** A fixture with the Sync "orders" and the resources that it references. */
public abstract class MockSyncTestBase extends MockClusterTestBase {
    @Override
    public String getJobLabel() {
        return "lakeferry.dev/sync";
    }

    public void createSyncWithDependencies(String syncFields) {
        client.resource(buildSecret("lake", Map.of("account_key", ACCOUNT_KEY)).build())
                .create();
        client.resource(buildSecret("warehouse", Map.of("username", "app")).build())
                .create();
        createConnections();
        createStream("landing/*.csv");
        createSync(syncFields);
    }

    void createConnections() {
        createResource(
                Connection.class,
                Manifests.formatResource("Connection", "lake", "azure: {accountName: acme}, secretRef: {name: lake}"));
        createResource(
                Connection.class,
                Manifests.formatResource(
                        "Connection", "warehouse", "postgres: {host: pg, database: dw}, secretRef: {name: warehouse}"));
    }

    void createStream(String path) {
        createResource(Stream.class, Manifests.formatStream("orders", "lake", "files: {path: '%s'}".formatted(path)));
    }

    void createSync(String fields) {
        createResource(Sync.class, Manifests.formatSync("orders", "warehouse", fields));
    }

    public SyncStatus getStatus() {
        return requireNonNullElse(
                client.resources(Sync.class).withName("orders").get().getStatus(), SyncStatus.EMPTY);
    }

    public void awaitCondition(String type, String expectedMessage) {
        await().untilAsserted(() -> assertThat(getStatus().conditions())
                .filteredOn(condition ->
                        condition.hasStatus(true) && condition.type().matches("Ready|Reconciling|Stalled"))
                .singleElement()
                .satisfies(condition -> assertThat(condition.type() + ": " + condition.message())
                        .startsWith(type)
                        .contains(expectedMessage)));
    }
}
