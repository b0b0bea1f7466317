package dev.lakeferry.operator.metrics;

import dev.lakeferry.api.ConditionedStatus;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Exports the latest samples of each Connection, Stream and Sync. It is thread-safe. */
final class ResourceCollector implements MultiCollector {
    private record ResourceKey(String kind, ResourceID id) {
        Labels toLabels() {
            return Labels.of("namespace", id.getNamespace().orElseThrow(), kind.toLowerCase(Locale.ROOT), id.getName());
        }
    }

    private record MetricFamily(String kind, ResourceMetric metric) {}

    private final Map<ResourceKey, List<ResourceSample>> samplesByResource = new ConcurrentHashMap<>();

    void updateSamples(HasMetadata resource, ConditionedStatus status) {
        samplesByResource.put(
                new ResourceKey(resource.getKind(), ResourceID.fromResource(resource)),
                ResourceSample.listSamples(resource, status));
    }

    void removeSamples(String kind, ResourceID id) {
        samplesByResource.remove(new ResourceKey(kind, id));
    }

    @Override
    public MetricSnapshots collect() {
        Map<MetricFamily, Map<Labels, Long>> valuesByFamily = new HashMap<>();
        samplesByResource.forEach((resource, samples) -> {
            Labels resourceLabels = resource.toLabels();
            samples.forEach(sample -> valuesByFamily
                    .computeIfAbsent(new MetricFamily(resource.kind(), sample.metric()), _ -> new HashMap<>())
                    .put(resourceLabels.merge(sample.labels()), sample.value()));
        });
        return new MetricSnapshots(valuesByFamily.entrySet().stream()
                .map(entry -> createSnapshot(entry.getKey(), entry.getValue()))
                .toList());
    }

    private static MetricSnapshot createSnapshot(MetricFamily family, Map<Labels, Long> values) {
        String name = family.metric().formatBaseName(family.kind());
        String description = family.metric().getDescription();
        if (family.metric().isCounter()) {
            CounterSnapshot.Builder counter =
                    CounterSnapshot.builder().name(name).help(description);
            values.forEach((labels, value) -> counter.dataPoint(CounterDataPointSnapshot.builder()
                    .labels(labels)
                    .value(value.doubleValue())
                    .build()));
            return counter.build();
        }
        GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name(name).help(description);
        values.forEach((labels, value) -> gauge.dataPoint(GaugeDataPointSnapshot.builder()
                .labels(labels)
                .value(value.doubleValue())
                .build()));
        return gauge.build();
    }
}
