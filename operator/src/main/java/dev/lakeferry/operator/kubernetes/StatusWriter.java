package dev.lakeferry.operator.kubernetes;

import dev.lakeferry.api.ConditionedStatus;
import dev.lakeferry.common.auth.Redactor;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.List;

/**
 * Writes a status with redacted messages. Optimistic locking ensures that it only replaces the resource version from
 * which it was derived.
 */
public final class StatusWriter {
    /** Observes each status that {@link #write} has stored or has found unchanged. */
    public interface Listener {
        /** {@code resource} still has the previous status, which is null for a new resource. */
        void onStatusStored(CustomResource<?, ? extends ConditionedStatus> resource, ConditionedStatus status);
    }

    private final KubernetesClient client;
    private final List<Listener> listeners;
    private final Redactor redactor = new Redactor();

    public StatusWriter(KubernetesClient client, List<Listener> listeners) {
        this.client = client;
        this.listeners = listeners;
    }

    /**
     * Returns false if {@code resource} was deleted or has a newer version. The event for that version triggers another
     * reconciliation.
     */
    public <S extends ConditionedStatus, R extends CustomResource<?, S>> boolean write(R resource, S unredactedStatus) {
        S status = redactor.redactMessages(unredactedStatus);
        if (!status.equals(resource.getStatus()) && !updateStatus(resource, status)) {
            return false;
        }
        listeners.forEach(listener -> listener.onStatusStored(resource, status));
        return true;
    }

    private <S, R extends CustomResource<?, S>> boolean updateStatus(R resource, S status) {
        R updated = client.getKubernetesSerialization().clone(resource);
        updated.setStatus(status);
        try {
            client.resource(updated).updateStatus();
            return true;
        } catch (KubernetesClientException e) {
            if (e.getCode() == HttpURLConnection.HTTP_CONFLICT || e.getCode() == HttpURLConnection.HTTP_NOT_FOUND) {
                return false;
            }
            throw e;
        }
    }
}
