package dev.lakeferry.operator.metrics;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.api.ConditionedStatus;
import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.operator.sync.RunLimiter;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.monitoring.Metrics;
import io.javaoperatorsdk.operator.api.reconciler.Constants;
import io.javaoperatorsdk.operator.processing.GroupVersionKind;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.function.Consumer;

/** The operator's Prometheus metrics. */
public final class OperatorMetrics {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final ResourceCollector resourceCollector = new ResourceCollector();
    private volatile boolean isLeader;

    public OperatorMetrics() {
        registry.getPrometheusRegistry().register(resourceCollector);
        new JvmMemoryMetrics().bindTo(registry);
        Gauge.builder("lakeferry.leader", () -> isLeader ? 1 : 0)
                .description("1 if this replica is the one that reconciles.")
                .register(registry);
    }

    public void markLeader() {
        isLeader = true;
    }

    public void registerRunGauges(RunLimiter runLimiter) {
        Gauge.builder("lakeferry.runs.active", runLimiter::getRunningCount)
                .description("Runs that have a Job.")
                .register(registry);
        Gauge.builder("lakeferry.runs.queued", runLimiter::getQueuedCount)
                .description("Runs that wait because of maxConcurrentRuns.")
                .register(registry);
    }

    /** Replaces the metrics of {@code resource} with those of {@code status}. They remain until the resource is deleted. */
    public void updateResourceMetrics(HasMetadata resource, ConditionedStatus status) {
        resourceCollector.updateSamples(resource, status);
    }

    /**
     * Returns the reconciliation metrics. They also call {@code onSyncDeleted}, because the framework has no other
     * deletion callback for a resource without a finalizer.
     */
    public Metrics createReconcilerMetrics(Consumer<ResourceID> onSyncDeleted) {
        return new Metrics() {
            @Override
            public <T> T timeControllerExecution(ControllerExecution<T> execution) throws Exception {
                Timer.Sample sample = Timer.start(registry);
                String outcome = "Failed";
                try {
                    T result = execution.execute();
                    outcome = "Succeeded";
                    return result;
                } finally {
                    sample.stop(Timer.builder("lakeferry.reconcile")
                            .description("The count and duration of reconciliations.")
                            .tags("kind", getResourceKind(execution.metadata()), "outcome", outcome)
                            .register(registry));
                }
            }

            @Override
            public void cleanupDone(ResourceID resourceId, Map<String, Object> metadata) {
                resourceCollector.removeSamples(getResourceKind(metadata), resourceId);
                if (getResourceKind(metadata).equals(HasMetadata.getKind(Sync.class))) {
                    onSyncDeleted.accept(resourceId);
                }
            }
        };
    }

    private static String getResourceKind(Map<String, Object> metadata) {
        return ((GroupVersionKind) requireNonNull(metadata.get(Constants.RESOURCE_GVK_KEY))).getKind();
    }

    void writeTo(OutputStream out) throws IOException {
        registry.scrape(out);
    }
}
