package dev.lakeferry.operator;

import dev.lakeferry.operator.connection.ConnectionReconciler;
import dev.lakeferry.operator.job.JobClient;
import dev.lakeferry.operator.job.WorkerSettings;
import dev.lakeferry.operator.kubernetes.ConditionEventRecorder;
import dev.lakeferry.operator.kubernetes.EventPublisher;
import dev.lakeferry.operator.kubernetes.KubernetesClientFactory;
import dev.lakeferry.operator.kubernetes.StatusWriter;
import dev.lakeferry.operator.metrics.OperatorMetrics;
import dev.lakeferry.operator.stream.StreamReconciler;
import dev.lakeferry.operator.sync.RunLimiter;
import dev.lakeferry.operator.sync.SyncEventRecorder;
import dev.lakeferry.operator.sync.SyncReconciler;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;

/** Creates the operator and registers the Connection, Stream and Sync reconcilers. */
final class OperatorFactory {
    private static final Duration MAX_RETRY_DELAY = Duration.ofMinutes(1);
    private static final Duration SHUTDOWN_TIMEOUT = Duration.ofSeconds(10);

    private OperatorFactory() {}

    static Operator createOperator(
            KubernetesClient client, OperatorSettings settings, OperatorMetrics metrics, InstantSource clock) {
        RunLimiter runLimiter = new RunLimiter(settings.maxConcurrentRuns(), settings.maxConcurrentRunsPerNamespace());
        metrics.registerRunGauges(runLimiter);
        Operator operator = new Operator(config -> config.withKubernetesClient(client)
                .withCloseClientOnStop(false)
                .withReconciliationTerminationTimeout(SHUTDOWN_TIMEOUT)
                .withConcurrentReconciliationThreads(8)
                .withMetrics(metrics.createReconcilerMetrics(runLimiter::release)));
        EventPublisher eventPublisher = new EventPublisher(client);
        StatusWriter statusWriter = new StatusWriter(
                client, List.of(metrics::updateResourceMetrics, new ConditionEventRecorder(eventPublisher)));
        JobClient jobClient = new JobClient(client, settings.worker());
        WorkerSettings workerSettings = settings.worker();
        registerReconciler(
                operator, settings, new ConnectionReconciler(statusWriter, jobClient, workerSettings, clock));
        registerReconciler(operator, settings, new StreamReconciler(statusWriter, clock));
        registerReconciler(
                operator,
                settings,
                new SyncReconciler(
                        statusWriter,
                        jobClient,
                        runLimiter,
                        new SyncEventRecorder(eventPublisher),
                        workerSettings,
                        clock));
        return operator;
    }

    private static <R extends HasMetadata> void registerReconciler(
            Operator operator, OperatorSettings settings, Reconciler<R> reconciler) {
        operator.register(reconciler, config -> {
            // Reconcile on every change, not only on a new generation: annotations start runs, and StatusWriter relies
            // on an event after a conflicting update.
            config.withGenerationAware(false)
                    .withRetry(new GenericRetry().withoutMaxAttempts().setMaxInterval(MAX_RETRY_DELAY.toMillis()))
                    .withInformerListLimit(KubernetesClientFactory.PAGE_SIZE);
            if (!settings.namespaces().isEmpty()) {
                config.settingNamespaces(settings.namespaces());
            }
        });
    }
}
