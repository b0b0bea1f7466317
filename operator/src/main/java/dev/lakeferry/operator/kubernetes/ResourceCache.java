package dev.lakeferry.operator.kubernetes;

import dev.lakeferry.api.ApiConstants;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.CustomResource;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Looks up the objects of one namespace in the informer caches that {@link EventSourceFactory} creates. */
public record ResourceCache(Context<?> context, String namespace) {
    public static ResourceCache of(HasMetadata resource, Context<?> context) {
        return new ResourceCache(context, resource.getMetadata().getNamespace());
    }

    /**
     * Returns the cached object {@code objectName} of type {@code kind}.
     *
     * @throws MissingReferenceException if it does not exist
     */
    public <R extends HasMetadata> R getRequired(Class<R> kind, String objectName) {
        return find(kind, objectName).orElseThrow(() -> {
            String message = "%s '%s' does not exist".formatted(HasMetadata.getKind(kind), objectName);
            return new MissingReferenceException(
                    CustomResource.class.isAssignableFrom(kind)
                            ? message
                            : "%s, or lacks the label %s: \"true\"".formatted(message, ApiConstants.ALLOW_LABEL));
        });
    }

    public <R extends HasMetadata> Optional<R> find(Class<R> kind, String objectName) {
        return getInformer(kind).get(new ResourceID(objectName, namespace));
    }

    public <R extends HasMetadata> List<R> list(Class<R> kind, Predicate<R> filter) {
        return getInformer(kind).list(namespace, filter).toList();
    }

    private <R extends HasMetadata> InformerEventSource<R, ?> getInformer(Class<R> kind) {
        return (InformerEventSource<R, ?>) context.eventSourceRetriever().getEventSourceFor(kind);
    }
}
