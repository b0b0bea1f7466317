package dev.lakeferry.operator.kubernetes;

import dev.lakeferry.api.ApiConstants;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Creates the informers for the objects that a reconciler's resources reference. References never cross namespaces. */
public final class EventSourceFactory<P extends HasMetadata> {
    private final EventSourceContext<P> context;

    public EventSourceFactory(EventSourceContext<P> context) {
        this.context = context;
    }

    /** Watches only objects with the allow label, so that the operator never reads or caches any other Secret. */
    public <R extends HasMetadata> EventSource<R, P> watchAllowed(Class<R> kind, BiPredicate<P, R> affectsPrimary) {
        return createEventSource(
                createConfiguration(kind, affectsPrimary).withLabelSelector(ApiConstants.ALLOW_LABEL + "=true"));
    }

    /** Watches objects of {@code kind}, ignoring updates that change neither the generation nor the UID. */
    public <R extends HasMetadata> EventSource<R, P> watchSpecChanges(Class<R> kind, BiPredicate<P, R> affectsPrimary) {
        return watchChanges(
                kind,
                resource -> List.of(
                        resource.getMetadata().getGeneration(),
                        resource.getMetadata().getUid()),
                affectsPrimary);
    }

    /** Watches objects of {@code kind}, ignoring updates that do not change the result of {@code watchedValue}. */
    public <R extends HasMetadata> EventSource<R, P> watchChanges(
            Class<R> kind, Function<R, Object> watchedValue, BiPredicate<P, R> affectsPrimary) {
        return createEventSource(createConfiguration(kind, affectsPrimary)
                .withOnUpdateFilter(
                        (current, previous) -> !watchedValue.apply(current).equals(watchedValue.apply(previous))));
    }

    public <R extends HasMetadata> EventSource<R, P> watchAllChanges(Class<R> kind, BiPredicate<P, R> affectsPrimary) {
        return createEventSource(createConfiguration(kind, affectsPrimary));
    }

    public <R extends HasMetadata> EventSource<R, P> watchOwned(Class<R> kind, String labelSelector) {
        return createEventSource(createConfiguration(kind, (owner, child) -> child.hasOwnerReferenceFor(owner))
                .withLabelSelector(labelSelector));
    }

    private <R extends HasMetadata> InformerEventSourceConfiguration.Builder<R> createConfiguration(
            Class<R> kind, BiPredicate<P, R> affectsPrimary) {
        return InformerEventSourceConfiguration.from(kind, context.getPrimaryResourceClass())
                .withInformerListLimit(KubernetesClientFactory.PAGE_SIZE)
                .withSecondaryToPrimaryMapper((R secondary) -> context.getPrimaryCache()
                        .list(
                                secondary.getMetadata().getNamespace(),
                                primary -> affectsPrimary.test(primary, secondary))
                        .map(ResourceID::fromResource)
                        .collect(Collectors.toSet()));
    }

    private <R extends HasMetadata> EventSource<R, P> createEventSource(
            InformerEventSourceConfiguration.Builder<R> config) {
        return new InformerEventSource<>(config.build(), context);
    }
}
