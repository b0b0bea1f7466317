package dev.lakeferry.operator.kubernetes;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.common.error.Failure;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The result of resolving a resource's references: either the resolved value, or a {@link Readiness} with the reason for
 * the failure.
 */
public sealed interface Resolution<T> {
    record Resolved<T>(T value) implements Resolution<T> {}

    record Blocked<T>(Readiness readiness) implements Resolution<T> {}

    static <T> Resolution<T> of(Supplier<T> resolver) {
        try {
            return new Resolved<>(resolver.get());
        } catch (MissingReferenceException e) {
            return new Blocked<>(new Readiness(
                    Readiness.State.RECONCILING, MissingReferencePolicy.REASON, requireNonNull(e.getMessage())));
        } catch (Failure e) {
            return new Blocked<>(new Readiness(Readiness.State.STALLED, e.getReason(), e.getMessage()));
        }
    }

    default Optional<T> toOptional() {
        return this instanceof Resolved<T>(T value) ? Optional.of(value) : Optional.empty();
    }

    default Readiness toReadiness(Function<T, Readiness> ifResolved) {
        return switch (this) {
            case Resolved<T>(T value) -> ifResolved.apply(value);
            case Blocked<T>(Readiness readiness) -> readiness;
        };
    }
}
