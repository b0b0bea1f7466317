package dev.lakeferry.operator.kubernetes;

import dev.lakeferry.api.Condition;
import java.time.Instant;
import java.util.List;

/**
 * Creates the conditions of a new status. A condition whose {@code status} is unchanged keeps its {@code
 * lastTransitionTime}.
 */
public record ConditionFactory(List<Condition> previousConditions, long generation, Instant now) {
    public Condition createCondition(String type, String status, String reason, String message) {
        String transitionTime = previousConditions.stream()
                .filter(previous ->
                        previous.type().equals(type) && previous.status().equals(status))
                .map(Condition::lastTransitionTime)
                .findFirst()
                .orElse(Timestamps.format(now));
        return new Condition(type, status, reason, message, generation, transitionTime);
    }
}
