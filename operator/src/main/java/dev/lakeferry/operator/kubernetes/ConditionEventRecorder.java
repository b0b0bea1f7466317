package dev.lakeferry.operator.kubernetes;

import dev.lakeferry.api.Condition;
import dev.lakeferry.api.ConditionedStatus;
import io.fabric8.kubernetes.client.CustomResource;
import java.util.List;
import java.util.Map;

/** Publishes a Warning event when a condition starts to report a problem, or reports a different one. */
public record ConditionEventRecorder(EventPublisher publisher) implements StatusWriter.Listener {
    private static final Map<String, String> ABNORMAL_STATUS_BY_TYPE = Map.of(
            MissingReferencePolicy.CONDITION_TYPE, "False", "Reachable", "False", "Fresh", "False", "Warnings", "True");

    @Override
    public void onStatusStored(CustomResource<?, ? extends ConditionedStatus> resource, ConditionedStatus status) {
        List<Condition> previousConditions =
                resource.getStatus() == null ? List.of() : resource.getStatus().conditions();
        for (Condition condition : status.conditions()) {
            if (condition.status().equals(ABNORMAL_STATUS_BY_TYPE.get(condition.type()))
                    && previousConditions.stream().noneMatch(previous -> hasSameContent(previous, condition))) {
                publisher.publishEvent(resource, "Warning", condition.reason(), condition.message());
            }
        }
    }

    private static boolean hasSameContent(Condition first, Condition second) {
        return first.type().equals(second.type())
                && first.status().equals(second.status())
                && first.message().equals(second.message());
    }
}
