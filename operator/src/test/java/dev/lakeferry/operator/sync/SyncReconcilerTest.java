package dev.lakeferry.operator.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.lakeferry.api.ApiConstants;
import dev.lakeferry.api.LocalReference;
import dev.lakeferry.api.connection.Connection;
import dev.lakeferry.api.stream.CursorStatus;
import dev.lakeferry.api.stream.Stream;
import dev.lakeferry.api.stream.StreamSpec;
import dev.lakeferry.api.stream.StreamStatus;
import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.api.sync.SyncStatus;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.operator.kubernetes.OwnedResources;
import dev.lakeferry.protocol.FailedFile;
import dev.lakeferry.protocol.RunOutcome;
import dev.lakeferry.protocol.RunReport;
import dev.lakeferry.protocol.RunSummary;
import dev.lakeferry.protocol.StreamReport;
import dev.lakeferry.testkit.Manifests;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;

class SyncReconcilerTest extends MockSyncTestBase {
    @Test
    void copiesErrorCodeAndDeletionsToStatus() {
        createSyncWithDependencies("");
        StreamReport stream = new StreamReport(
                "orders",
                0,
                0,
                0,
                7,
                2,
                0,
                0,
                List.of(),
                0,
                List.of(),
                0,
                null,
                List.of(),
                ErrorCode.INVALID_CONFIGURATION,
                "invalid");
        finishJob(
                awaitJob(1),
                2,
                RunSummary.of(new RunReport(
                        "orders",
                        "1",
                        RunOutcome.FAILED,
                        "Misconfigured",
                        ErrorCode.INVALID_CONFIGURATION,
                        "invalid",
                        List.of(stream))));
        await().until(() -> getStatus().lastRun() != null);

        assertThat(getStatus().lastRun())
                .extracting("errorCode", "rowsDeleted", "filesDeleted")
                .containsExactly("INVALID_CONFIGURATION", 7L, 2L);
        assertThat(getStatus().getStreamProgress("orders"))
                .extracting("errorCode", "rowsDeleted", "filesDeleted")
                .containsExactly("INVALID_CONFIGURATION", 7L, 2L);
    }

    @Test
    void waitsForEachReferenceAndThenStartsOneJob() {
        createSync("");
        awaitCondition("Reconciling", "Stream 'orders' does not exist");
        assertThat(getStatus().phase()).isEqualTo("Pending");
        createStream("landing/*.csv");
        awaitCondition("Reconciling", "Connection 'lake' does not exist");
        createConnections();
        client.resource(buildSecret("lake", Map.of("accountKey", ACCOUNT_KEY, "unused", "x"))
                        .editMetadata()
                        .withLabels(Map.of())
                        .endMetadata()
                        .build())
                .create();
        client.resource(buildSecret("warehouse", Map.of("username", "app")).build())
                .create();
        awaitCondition("Reconciling", "Secret 'lake' does not exist, or lacks the label lakeferry.dev/allow");
        assertThat(listJobs()).isEmpty();

        client.resource(buildSecret("lake", Map.of("accountKey", ACCOUNT_KEY, "unused", "x"))
                        .build())
                .update();
        Job job = awaitJob(1);
        PodSpec pod = job.getSpec().getTemplate().getSpec();
        assertThat(pod.getAutomountServiceAccountToken()).isFalse();
        assertThat(pod.getNodeSelector()).containsEntry("pool", "data");
        assertThat(pod.getSecurityContext()).extracting("runAsUser", "fsGroup").containsOnlyNulls();
        assertThat(pod.getVolumes())
                .filteredOn(volume -> volume.getSecret() != null)
                .flatMap(volume -> volume.getSecret().getItems())
                .extracting(KeyToPath::getKey, KeyToPath::getPath)
                .containsExactly(tuple("accountKey", "account_key"), tuple("username", "username"));
        ConfigMap plan = await().until(
                        () -> client.configMaps()
                                .withName(job.getMetadata().getName())
                                .get(),
                        Objects::nonNull);
        assertThat(plan.getImmutable()).isTrue();
        assertThat(plan.getData().toString() + job).contains("landing/*.csv").doesNotContain(ACCOUNT_KEY);
        await().untilAsserted(() -> assertThat(client.resources(Connection.class)
                        .withName("lake")
                        .get()
                        .getStatus()
                        .authMode())
                .isEqualTo("AccountKey"));
    }

    @Test
    void stallsWithoutNewJobOnAmbiguousSecret() {
        createSyncWithDependencies("");
        awaitJob(1);
        client.resource(buildSecret("lake", Map.of("account_key", ACCOUNT_KEY, "connection_string", ACCOUNT_KEY))
                        .build())
                .update();
        awaitCondition("Stalled", "Connection 'lake': the Secret is ambiguous");
        assertThat(listJobs()).hasSize(1);
    }

    @Test
    void reportsCountsAndCursorAndStaysReadyDuringNextRun() {
        createSyncWithDependencies("schedule: '*/5 * * * *'");
        CursorStatus cursor = CursorStatus.ofFiles(2, "b.csv", "2027-01-04T09:00:00Z");
        finishJob(
                awaitJob(1),
                0,
                new RunSummary(
                        null,
                        null,
                        null,
                        2,
                        10,
                        0,
                        0,
                        0,
                        512,
                        List.of(new StreamReport(
                                "orders", 2, 0, 10, 0, 0, 0, 0, List.of(), 0, List.of(), 512, cursor, List.of(), null,
                                null))));
        awaitCondition("Ready", "succeeded");
        assertThat(getStatus().lastRun().rowsWritten()).isEqualTo(10);
        assertThat(getStatus().nextRunTime()).isEqualTo("2027-01-04T10:05:00Z");
        await().untilAsserted(() -> assertThat(client.resources(Stream.class)
                        .withName("orders")
                        .get()
                        .getStatus()
                        .syncs())
                .containsExactly(new StreamStatus.SyncProgress("orders", cursor, "2027-01-04T10:01:00Z")));

        operator.stop();
        currentTime.set(Instant.parse("2027-01-04T11:02:00Z"));
        startOperator();
        awaitJob(2);
        assertThat(getStatus().phase()).isEqualTo("Running");
        assertThat(getStatus().nextRunTime()).isEqualTo("2027-01-04T11:05:00Z");
        awaitCondition("Ready", "succeeded");
    }

    @Test
    void startsRunAtScheduledTime() {
        currentTime.set(Instant.parse("2027-01-04T10:04:59Z"));
        createSyncWithDependencies("schedule: '*/5 * * * *'");
        finishJob(awaitJob(1), 1, new RunSummary("RunFailed", null, "no answer", 0, 0, 0, 0, 0, 0, List.of()));
        awaitCondition("Reconciling", "no answer");
        await().pollDelay(Duration.ofMillis(300)).until(() -> listJobs().size() == 1);
        currentTime.set(Instant.parse("2027-01-04T10:05:00Z"));
        awaitJob(2);
    }

    @Test
    void reportsExitStatusOfWorkerWithoutReport() {
        createSyncWithDependencies("");
        finishJob(awaitJob(1), 137, null);
        awaitCondition("Reconciling", "ended with status 137");
    }

    @Test
    void recreatesDeletedJob() {
        createSyncWithDependencies("");
        Job firstJob = awaitJob(1);
        client.resource(firstJob).delete();
        await().until(() -> !awaitJob(1)
                .getMetadata()
                .getUid()
                .equals(firstJob.getMetadata().getUid()));
    }

    @Test
    void reportsBadRecordsAndFilesInStatus() {
        createSyncWithDependencies("");
        FailedFile failedFile = new FailedFile("b.csv", "b.csv, line 2: a quote is never closed");
        finishJob(
                awaitJob(1),
                0,
                new RunSummary(
                        null,
                        null,
                        null,
                        1,
                        5,
                        0,
                        0,
                        4,
                        9,
                        List.of(new StreamReport(
                                "orders",
                                1,
                                0,
                                5,
                                0,
                                0,
                                4,
                                0,
                                List.of("w", "x", "y", "z"),
                                1,
                                List.of(failedFile),
                                9,
                                null,
                                List.of(),
                                null,
                                null))));
        awaitCondition("Ready", "succeeded");
        assertThat(getStatus().getStreamProgress("orders"))
                .extracting(
                        SyncStatus.StreamProgress::rowsRejected,
                        SyncStatus.StreamProgress::badRecords,
                        SyncStatus.StreamProgress::failedFiles)
                .containsExactly(4L, List.of("w", "x", "y"), List.of(failedFile));
    }

    @Test
    void supersedesRunWhenStreamChanges() {
        createSyncWithDependencies("");
        awaitJob(1);
        client.resources(Stream.class).withName("orders").edit(stream -> {
            stream.setSpec(new StreamSpec(
                    new LocalReference("lake"),
                    stream.getSpec().files(),
                    null,
                    null,
                    null,
                    null,
                    List.of(),
                    null,
                    List.of(),
                    StreamSpec.UndeclaredColumns.COLLECT,
                    null));
            return stream;
        });
        awaitJob(2);
        assertThat(listJobs()).hasSize(1);
        assertThat(getStatus().lastRun())
                .extracting("outcome", "reason")
                .containsExactly(RunOutcome.CANCELLED, "Superseded");
    }

    @Test
    void startsNoJobWhenSuspended() {
        createSyncWithDependencies("suspend: true");
        await().until(() -> getStatus().conditions().toString().contains("spec.suspend"));
        assertThat(getStatus().phase()).isEqualTo("Suspended");
        assertThat(listJobs()).isEmpty();
    }

    @Test
    void deletesJobsBeyondHistoryLimit() {
        createSyncWithDependencies("");
        for (int ordinal = 1; ordinal <= 7; ordinal++) {
            finishJob(awaitJob(ordinal), 0, null);
            String request = "after-" + ordinal;
            await().until(() -> getStatus().activeRun() == null);
            client.resources(Sync.class).withName("orders").edit(sync -> {
                sync.getMetadata().setAnnotations(Map.of(ApiConstants.RUN_ANNOTATION, request));
                return sync;
            });
        }
        await().untilAsserted(() -> assertThat(listJobs())
                .extracting(OwnedResources::getOrdinal)
                .containsExactlyInAnyOrder(3L, 4L, 5L, 6L, 7L, 8L));
    }

    @Test
    void runsWorkerAsServiceAccountOfConnections() {
        client.resource(buildSecret("warehouse", Map.of("username", "app")).build())
                .create();
        createResource(
                Connection.class,
                Manifests.formatResource(
                        "Connection", "lake", "azure: {accountName: acme}, serviceAccountName: reader"));
        createResource(
                Connection.class,
                Manifests.formatResource(
                        "Connection",
                        "warehouse",
                        "postgres: {host: pg, database: dw}, secretRef: {name: warehouse}, serviceAccountName: other"));
        createStream("landing/*.csv");
        createSync("");
        awaitCondition("Stalled", "name the ServiceAccounts [reader, other], but a worker can run as only one");

        client.resources(Connection.class).withName("warehouse").delete();
        createResource(
                Connection.class,
                Manifests.formatResource(
                        "Connection", "warehouse", "postgres: {host: pg, database: dw}, secretRef: {name: warehouse}"));
        awaitCondition("Reconciling", "ServiceAccount 'reader' does not exist, or lacks the label");
        createAllowedServiceAccount("reader");
        PodTemplateSpec pod = awaitJob(1).getSpec().getTemplate();
        assertThat(pod.getSpec().getServiceAccountName()).isEqualTo("reader");
        assertThat(pod.getSpec().getAutomountServiceAccountToken()).isFalse();
        assertThat(pod.getMetadata().getLabels()).containsEntry("azure.workload.identity/use", "true");
    }
}
