package dev.lakeferry.runtime;

import dev.lakeferry.api.LocalReference;
import dev.lakeferry.api.stream.StreamSpec;
import dev.lakeferry.api.sync.StreamEntry;
import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.connector.ConnectionContext;
import dev.lakeferry.connector.DestinationFactory;
import dev.lakeferry.engine.SharedTable;
import dev.lakeferry.engine.StreamLoader;
import dev.lakeferry.engine.plan.Shard;
import dev.lakeferry.engine.report.LoadProgress;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.protocol.RunIdentity;
import dev.lakeferry.protocol.RunOutcome;
import dev.lakeferry.protocol.RunPlan;
import dev.lakeferry.protocol.RunProgress;
import dev.lakeferry.protocol.RunReport;
import dev.lakeferry.protocol.StreamReport;
import dev.lakeferry.spi.destination.Destination;
import dev.lakeferry.spi.ledger.AttemptCounts;
import dev.lakeferry.spi.ledger.CommittedRuns;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Executes one run of a Sync. It loads the streams sequentially and logs its progress. Failures are
 * returned in the report, not thrown.
 */
public final class SyncRunner {
    private static final Logger LOG = LoggerFactory.getLogger(SyncRunner.class);

    private final String syncName;
    private final RunIdentity runIdentity;
    private final WorkerAssignment assignment;
    private final SyncOwner owner;
    private final Map<StreamEntry, LoadProgress> progressByStream = new ConcurrentHashMap<>();

    private final FailureCollector failures = new FailureCollector();
    private final ConnectorRegistry connectors;
    private final LockWaitMonitor lockWaitMonitor;
    private final List<StreamReport> streamReports = new ArrayList<>();
    private final WorkerContext workerContext;

    public SyncRunner(
            String syncName, RunIdentity runIdentity, WorkerAssignment assignment, WorkerContext workerContext) {
        this(syncName, runIdentity, assignment, SyncOwner.DEFAULT, workerContext);
    }

    public SyncRunner(
            String syncName,
            RunIdentity runIdentity,
            WorkerAssignment assignment,
            SyncOwner owner,
            WorkerContext workerContext) {
        this.workerContext = workerContext;
        this.connectors = new ConnectorRegistry(workerContext);
        this.lockWaitMonitor =
                new LockWaitMonitor(syncName, this::sumProgress, connectors::findLockWait, workerContext.executor());
        this.owner = owner;
        this.assignment = assignment;

        this.syncName = syncName;
        this.runIdentity = runIdentity;
    }

    public RunReport execute(Supplier<RunPlan> planSupplier, Function<String, ConnectionContext> connections) {
        Function<LocalReference, ConnectionContext> connectionResolver =
                reference -> failures.registerSecrets(connections.apply(reference.name()));
        failures.run(syncName, () -> {
            RunPlan plan = planSupplier.get();
            try (LockWaitMonitor _ = lockWaitMonitor.start();
                    DestinationFactory destinations = connectors.openDestinations(plan, connectionResolver)) {
                StreamRunner streamRunner = new StreamRunner(plan, destinations, connectionResolver);
                plan.spec()
                        .streams()
                        .forEach(entry -> assignment
                                .findShard(plan, entry)
                                .ifPresent(shard -> streamRunner.loadStream(entry, shard)));
            }
        });
        return failures.getMostSevereFailure()
                .map(failure -> new RunReport(
                        syncName,
                        runIdentity.formatRunId(),
                        RunOutcome.FAILED,
                        failure.getReason(),
                        failure.getErrorCode(),
                        failures.getRedactedMessage(failure),
                        streamReports))
                .orElse(new RunReport(
                        syncName, runIdentity.formatRunId(), RunOutcome.SUCCEEDED, null, null, null, streamReports));
    }

    private final class StreamRunner {
        private final RunPlan plan;
        private final DestinationFactory destinations;
        private final Function<LocalReference, ConnectionContext> connectionResolver;
        private final Set<StreamEntry> mergedStreams = new HashSet<>();

        StreamRunner(
                RunPlan plan,
                DestinationFactory destinations,
                Function<LocalReference, ConnectionContext> connectionResolver) {
            this.plan = plan;
            this.destinations = destinations;
            this.connectionResolver = connectionResolver;
        }

        void loadStream(StreamEntry entry, Shard shard) {
            String label = syncName + "/" + entry.name();
            Optional<Failure> failure = failures.run(label, () -> {
                try (Destination destination = destinations.createDestination(entry)) {
                    LOG.debug(
                            "{}: loading into {} in the run {}",
                            label,
                            destination.getName(),
                            runIdentity.formatRunId());
                    prepareSharedTable(entry, shard, destination);
                    createLoader(entry, shard, destination).run();
                    destination.reportUndeletedFiles(
                            getStreamProgress(entry, shard, destination).getWarnings()::add);
                }
            });
            StreamReport report = progressByStream
                    .getOrDefault(entry, new LoadProgress(createCountsKey(entry, shard), _ -> {}))
                    .createReport(entry.name(), failure.orElse(null));
            LOG.debug(
                    "{}: finished: rows {}, files {}, bytes {}",
                    label,
                    report.rowsWritten(),
                    report.filesLoaded(),
                    report.bytesRead());
            report.warnings().forEach(warning -> LOG.warn("{}: {}", label, warning));
            report.badRecords().forEach(message -> LOG.warn("{}: bad record: {}", label, message));
            report.failedFiles().forEach(file -> LOG.warn("{}: skipped a bad file: {}", label, file.message()));
            streamReports.add(report);
        }

        private void prepareSharedTable(StreamEntry entry, Shard shard, Destination destination) {
            List<StreamEntry> streamsSharingTable = plan.findStreamsSharingTable(entry);
            if (streamsSharingTable.size() == 1) {
                return;
            }
            List<StreamEntry> fileStreams = streamsSharingTable.stream()
                    .filter(streamEntry -> plan.getStream(streamEntry.name()).files() != null)
                    .toList();
            Function<StreamEntry, StreamLoader> loaderFactory =
                    streamEntry -> createLoader(streamEntry, shard, destination);
            if (fileStreams.contains(entry)) {
                String projection = SourcePolicies.digestProjection(plan.getStream(entry.name()));
                fileStreams.stream()
                        .filter(other -> !SourcePolicies.digestProjection(plan.getStream(other.name()))
                                .equals(projection))
                        .forEach(other -> SharedTable.requireDistinctFiles(
                                loaderFactory.apply(entry), loaderFactory.apply(other)));
            }
            if (runIdentity.refresh() != null) {
                SharedTable.refreshTogether(
                        streamsSharingTable.stream().map(loaderFactory).toList());
            }
            List<StreamEntry> mergeStreams = fileStreams.stream()
                    .filter(streamEntry -> plan.spec().resolveMode(streamEntry) == SyncSpec.Mode.MERGE)
                    .toList();
            if (mergeStreams.size() > 1 && mergeStreams.contains(entry) && !mergedStreams.contains(entry)) {
                SharedTable.mergeInOrder(
                        mergeStreams.stream().map(loaderFactory).toList());
                mergedStreams.addAll(mergeStreams);
            }
        }

        private StreamLoader createLoader(StreamEntry entry, Shard shard, Destination destination) {
            StreamSpec stream = plan.getStream(entry.name());

            return new StreamLoader(
                    connectors
                            .openConnector(connectionResolver.apply(stream.connectionRef()))
                            .createSource(stream, plan.spec().resolveMode(entry)),
                    destination,
                    LoadPolicyMapper.toLoadPolicy(stream, plan.spec(), entry),
                    SourcePolicies.createPolicy(plan, entry, owner),
                    new CommittedRuns.StreamRun(syncName, entry.name(), runIdentity),
                    shard,
                    getStreamProgress(entry, shard, destination),
                    workerContext);
        }

        private AttemptCounts.Key createCountsKey(StreamEntry entry, Shard shard) {
            return new AttemptCounts.Key(
                    new CommittedRuns.StreamRun(syncName, entry.name(), runIdentity).getStreamKey(),
                    runIdentity.formatRunId() + "." + assignment.attempt(),
                    shard.index(),
                    shard.count());
        }

        private LoadProgress getStreamProgress(StreamEntry entry, Shard shard, Destination destination) {
            return progressByStream.computeIfAbsent(
                    entry,
                    _ -> new LoadProgress(
                            createCountsKey(entry, shard),
                            committed -> LOG.info(
                                    "{}/{}: committed to {} so far: rows {}{}",
                                    syncName,
                                    entry.name(),
                                    destination.getName(),
                                    String.format(Locale.ROOT, "%,d", committed.rowCount()),
                                    committed.fileCount() == 0
                                            ? ""
                                            : String.format(Locale.ROOT, ", files %,d", committed.fileCount()))));
        }
    }

    /** Returns the current progress, summed over all streams. This method is thread-safe. */
    public RunProgress getProgress() {
        return sumProgress().withLockWait(lockWaitMonitor.getLockWait());
    }

    private RunProgress sumProgress() {
        return progressByStream.values().stream()
                .map(LoadProgress::getSnapshot)
                .reduce(RunProgress.NONE, RunProgress::plus);
    }

    public int getExitStatus() {
        return failures.getExitStatus();
    }
}
