package dev.lakeferry.protocol;

import dev.lakeferry.api.ValidationErrors;
import dev.lakeferry.api.connection.ConnectionSpec;
import dev.lakeferry.api.connection.ConnectionType;
import dev.lakeferry.api.stream.StreamSpec;
import dev.lakeferry.api.sync.DestinationSpec;
import dev.lakeferry.api.sync.StreamEntry;
import dev.lakeferry.api.sync.SyncSpec.Mode;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Validates the constraints that involve a Sync together with its Streams and Connections. */
final class RunPlanValidator {
    private RunPlanValidator() {}

    static void validate(RunPlan plan) {
        ValidationErrors errors = new ValidationErrors();
        ConnectionType destinationType =
                plan.getConnection(plan.spec().destination().connectionRef()).resolveType();
        if (plan.spec().resolveParallelism() > 1 && destinationType.hasTrait(ConnectionType.Trait.EMBEDDED)) {
            errors.add(
                    "spec.parallelism",
                    "must be 1, because a %s file has one writer".formatted(destinationType.getDisplayName()));
        }
        List<StreamEntry> entries = plan.spec().streams();
        for (int i = 0; i < entries.size(); i++) {
            StreamEntry entry = entries.get(i);
            String field = "spec.streams[" + i + "]";
            validateSource(plan, entry, field, errors);
            plan.findStreamsSharingTable(entry).stream()
                    .takeWhile(earlierEntry -> !earlierEntry.equals(entry))
                    .flatMap(earlierEntry -> findSharedTableConflict(plan, earlierEntry, entry).stream())
                    .findFirst()
                    .ifPresent(conflict -> errors.add(field, conflict));
        }
        errors.throwIfNotEmpty();
    }

    private static void validateSource(RunPlan plan, StreamEntry entry, String field, ValidationErrors errors) {
        StreamSpec stream = plan.getStream(entry.name());
        Mode mode = plan.spec().resolveMode(entry);
        boolean incremental = plan.spec().isIncremental(entry);
        if (stream.files() == null && stream.cursor() == null && mode == Mode.APPEND && incremental) {
            errors.add(
                    field,
                    ("Stream '%s' has no cursor, so each run would add all its rows again. %s, "
                                    + "use mode: Replace, or set incremental: false if that is intended")
                            .formatted(entry.name(), stream.delta() == null ? "Give it a cursor" : "Use mode: Merge"));
        }
        if (stream.cursor() != null && stream.cursor().lookback() != null && mode == Mode.APPEND && incremental) {
            errors.add(
                    field,
                    "Stream '%s' has cursor.lookback, which reads rows again, and so needs mode: Merge"
                            .formatted(entry.name()));
        }
        DestinationSpec destination = plan.spec().destination();
        ConnectionSpec source = plan.getConnection(stream.connectionRef());
        if (stream.delta() != null
                && destination.delta() != null
                && destination.delta().basePath() != null
                && source.equals(plan.getConnection(destination.connectionRef()))
                && stream.delta()
                        .resolveDirectory(source)
                        .equals(destination.delta().resolveTableDirectory(entry, source))) {
            errors.add(field, "Stream '%s' reads the Delta table that it is loaded into".formatted(entry.name()));
        }
        ConnectionType sourceType = source.resolveType();
        ConnectionSpec target = plan.getConnection(destination.connectionRef());
        if (sourceType.hasTrait(ConnectionType.Trait.EMBEDDED)
                && target.resolveType() == sourceType
                && target.resolveStore().equals(source.resolveStore())) {
            errors.add(
                    field,
                    "Stream '%s' reads the %s file that this Sync writes, which %2$s does not allow"
                            .formatted(entry.name(), sourceType.getDisplayName()));
        }
    }

    private static Optional<String> findSharedTableConflict(RunPlan plan, StreamEntry first, StreamEntry second) {
        String messagePrefix = "'%s' and '%s' go into the same table".formatted(first.name(), second.name());
        if (plan.spec().resolveMode(first) == Mode.REPLACE || plan.spec().resolveMode(second) == Mode.REPLACE) {
            return Optional.of(
                    messagePrefix + ", so Replace would remove the rows of one. Give one another name with 'as'");
        }
        StreamSpec firstStream = plan.getStream(first.name());
        StreamSpec secondStream = plan.getStream(second.name());
        boolean sameSource = firstStream.files() == null
                && secondStream.files() == null
                && firstStream.connectionRef().equals(secondStream.connectionRef())
                && Objects.equals(firstStream.table(), secondStream.table())
                && Objects.equals(firstStream.delta(), secondStream.delta());
        if (!sameSource || !Objects.equals(firstStream.query(), secondStream.query())) {
            return Optional.empty();
        }
        return Optional.of(messagePrefix
                + " from one source, for which it stores only one cursor. Join them with UNION ALL, or use 'as'");
    }
}
