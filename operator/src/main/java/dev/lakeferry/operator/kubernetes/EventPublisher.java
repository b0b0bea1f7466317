package dev.lakeferry.operator.kubernetes;

import dev.lakeferry.common.auth.Redactor;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs and creates Kubernetes events. A rejected event is only logged, because no run depends on it. */
public record EventPublisher(KubernetesClient client) {
    private static final Logger LOG = LoggerFactory.getLogger(EventPublisher.class);

    public void publishEvent(HasMetadata resource, String type, String reason, String message) {
        LOG.info("{}: {}", reason, message);
        String time = Timestamps.format(Instant.now());
        // spotless:off
        EventBuilder event = new EventBuilder()
                .withNewMetadata()
                    .withName(OwnedResources.createJobName(resource, "", 0) + "." + Long.toHexString(System.nanoTime()))
                    .withNamespace(resource.getMetadata().getNamespace())
                .endMetadata()
                .withNewInvolvedObject()
                    .withApiVersion(resource.getApiVersion())
                    .withKind(resource.getKind())
                    .withNamespace(resource.getMetadata().getNamespace())
                    .withName(resource.getMetadata().getName())
                    .withUid(resource.getMetadata().getUid())
                .endInvolvedObject()
                .withNewSource().withComponent("lakeferry").endSource()
                .withType(type).withReason(reason).withMessage(new Redactor().redact(message))
                .withCount(1).withFirstTimestamp(time).withLastTimestamp(time);
        // spotless:on
        try {
            client.resource(event.build()).create();
        } catch (KubernetesClientException e) {
            LOG.warn("Cannot publish the event {}: {}", reason, e.getMessage());
        }
    }
}
