package dev.lakeferry.operator.kubernetes;

import dev.lakeferry.api.Condition;
import dev.lakeferry.api.ConditionedStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * Limits the time for which a resource waits for a missing reference before it stalls. The condition ResolvedRefs
 * exists only while a reference is missing, so its {@code lastTransitionTime} is the start of the grace period.
 */
public final class MissingReferencePolicy {
    public static final String REASON = "MissingReference";
    static final String CONDITION_TYPE = "ResolvedRefs";
    private static final Duration GRACE_PERIOD = Duration.ofMinutes(5);

    private MissingReferencePolicy() {}

    static Instant computeDeadline(Condition resolvedRefs) {
        return Instant.parse(resolvedRefs.lastTransitionTime()).plus(GRACE_PERIOD);
    }

    /** Returns the end of the grace period, or empty if no reference is missing or the period has ended. */
    public static Optional<Instant> findDeadline(ConditionedStatus status, Instant now) {
        return status.findCondition(CONDITION_TYPE)
                .map(MissingReferencePolicy::computeDeadline)
                .filter(now::isBefore);
    }
}
