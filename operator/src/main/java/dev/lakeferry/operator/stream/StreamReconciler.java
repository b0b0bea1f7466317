package dev.lakeferry.operator.stream;

import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.api.Condition;
import dev.lakeferry.api.connection.Connection;
import dev.lakeferry.api.stream.Stream;
import dev.lakeferry.api.stream.StreamSpec;
import dev.lakeferry.api.stream.StreamStatus;
import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.api.sync.SyncStatus;
import dev.lakeferry.operator.kubernetes.EventSourceFactory;
import dev.lakeferry.operator.kubernetes.MissingReferencePolicy;
import dev.lakeferry.operator.kubernetes.Readiness;
import dev.lakeferry.operator.kubernetes.Resolution;
import dev.lakeferry.operator.kubernetes.ResourceCache;
import dev.lakeferry.operator.kubernetes.StatusWriter;
import dev.lakeferry.operator.kubernetes.UpdateControls;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;

/** Validates a Stream against its Connection, and copies the progress of the Syncs that read it to its status. */
public final class StreamReconciler implements Reconciler<Stream> {
    private final StatusWriter statusWriter;
    private final InstantSource clock;

    public StreamReconciler(StatusWriter statusWriter, InstantSource clock) {
        this.statusWriter = statusWriter;
        this.clock = clock;
    }

    @Override
    public List<EventSource<?, Stream>> prepareEventSources(EventSourceContext<Stream> context) {
        EventSourceFactory<Stream> eventSources = new EventSourceFactory<>(context);
        return List.of(
                eventSources.watchSpecChanges(
                        Connection.class,
                        (stream, connection) -> stream.getSpec()
                                .connectionRef()
                                .name()
                                .equals(connection.getMetadata().getName())),
                eventSources.watchAllChanges(
                        Sync.class,
                        (stream, sync) ->
                                sync.getSpec().readsStream(stream.getMetadata().getName())
                                        || isListedInStatus(stream, sync)));
    }

    private static boolean isListedInStatus(Stream stream, Sync sync) {
        return stream.getStatus() != null
                && stream.getStatus().syncs().stream()
                        .anyMatch(syncProgress ->
                                syncProgress.name().equals(sync.getMetadata().getName()));
    }

    @Override
    public UpdateControl<Stream> reconcile(Stream stream, Context<Stream> context) {
        ResourceCache cache = ResourceCache.of(stream, context);
        Readiness readiness = Resolution.of(() -> validateSpec(stream.getSpec(), cache))
                .toReadiness(_ -> Readiness.ready("Resolved", "Syncs can read this Stream"));

        long generation = stream.getMetadata().getGeneration();
        List<Condition> previousConditions =
                stream.getStatus() == null ? List.of() : stream.getStatus().conditions();
        Instant now = clock.instant();
        StreamStatus status = new StreamStatus(
                generation,
                readiness.toConditions(previousConditions, generation, now),
                listSyncProgress(stream.getMetadata().getName(), cache));
        statusWriter.write(stream, status);
        return UpdateControls.requeueAtEarliest(now, List.of(MissingReferencePolicy.findDeadline(status, now)));
    }

    private static StreamSpec validateSpec(StreamSpec spec, ResourceCache cache) {
        spec.validate();
        spec.validateAgainst(
                cache.getRequired(Connection.class, spec.connectionRef().name()).getSpec());
        return spec;
    }

    private static List<StreamStatus.SyncProgress> listSyncProgress(String stream, ResourceCache cache) {
        return cache.list(Sync.class, sync -> sync.getSpec().readsStream(stream)).stream()
                .map(sync -> {
                    SyncStatus.StreamProgress progress = requireNonNullElse(sync.getStatus(), SyncStatus.EMPTY)
                            .getStreamProgress(stream);
                    return new StreamStatus.SyncProgress(
                            sync.getMetadata().getName(), progress.cursor(), progress.lastSuccessTime());
                })
                .sorted(Comparator.comparing(StreamStatus.SyncProgress::name))
                .toList();
    }
}
