package dev.lakeferry.operator.kubernetes;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

public final class UpdateControls {
    private UpdateControls() {}

    /** Returns a result that requeues the resource at the earliest of {@code times}, or never if all are empty. */
    public static <R extends HasMetadata> UpdateControl<R> requeueAtEarliest(
            Instant now, List<Optional<Instant>> times) {
        return times.stream()
                .flatMap(Optional::stream)
                .min(Comparator.naturalOrder())
                .map(time -> UpdateControl.<R>noUpdate().rescheduleAfter(Duration.between(now, time)))
                .orElseGet(UpdateControl::noUpdate);
    }
}
