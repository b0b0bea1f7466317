package dev.lakeferry.operator.kubernetes;

import dev.lakeferry.api.Condition;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * The readiness of a resource. The Ready, Reconciling and Stalled conditions are derived from one instance, so they
 * cannot contradict each other.
 */
public record Readiness(State state, String reason, String message) {
    public enum State {
        READY,
        /** The resource may become ready without intervention. */
        RECONCILING,
        /** The resource requires user intervention. */
        STALLED,
        /** The resource is intentionally not ready, as when it is suspended. */
        IDLE
    }

    public static Readiness ready(String reason, String message) {
        return new Readiness(State.READY, reason, message);
    }

    /** Returns the three conditions, and ResolvedRefs while {@link MissingReferencePolicy} applies. */
    public List<Condition> toConditions(List<Condition> previousConditions, long generation, Instant now) {
        ConditionFactory conditionFactory = new ConditionFactory(previousConditions, generation, now);
        if (!reason.equals(MissingReferencePolicy.REASON)) {
            return createConditions(conditionFactory);
        }
        Condition resolvedRefs =
                conditionFactory.createCondition(MissingReferencePolicy.CONDITION_TYPE, "False", reason, message);
        Readiness readiness = now.isBefore(MissingReferencePolicy.computeDeadline(resolvedRefs))
                ? this
                : new Readiness(State.STALLED, reason, message);
        return Stream.concat(readiness.createConditions(conditionFactory).stream(), Stream.of(resolvedRefs))
                .toList();
    }

    private List<Condition> createConditions(ConditionFactory conditionFactory) {
        return List.of(
                createCondition("Ready", State.READY, conditionFactory),
                createCondition("Reconciling", State.RECONCILING, conditionFactory),
                createCondition("Stalled", State.STALLED, conditionFactory));
    }

    private Condition createCondition(String type, State trueState, ConditionFactory conditionFactory) {
        return conditionFactory.createCondition(
                type,
                state == trueState ? "True" : "False",
                reason,
                state == trueState || trueState == State.READY ? message : "");
    }
}
