package dev.lakeferry.engine;

import static dev.lakeferry.engine.AttemptResult.Completed.COMPLETED;

import dev.lakeferry.common.error.Failure;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.engine.AttemptResult.Completed;
import dev.lakeferry.engine.AttemptResult.MissingHints;
import dev.lakeferry.engine.commit.IncrementalCommitter;
import dev.lakeferry.engine.commit.ReplaceCommitter;
import dev.lakeferry.engine.commit.TransactionRunner;
import dev.lakeferry.engine.plan.CommitGroup;
import dev.lakeferry.engine.plan.LoadPlanner;
import dev.lakeferry.engine.plan.RejectedFileTracker;
import dev.lakeferry.engine.report.LoadProgress;
import dev.lakeferry.engine.schema.ColumnRules;
import dev.lakeferry.engine.schema.SchemaInferrer;
import dev.lakeferry.engine.schema.TargetSchema;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.source.FileChangedException;
import dev.lakeferry.spi.source.SourceItem;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** One attempt to load the pending items of a Stream, with the stored schema or an inferred one. */
record LoadAttempt(LoadContext load) {
    private static final AttemptResult NEEDS_FULL_INFERENCE =
            new MissingHints(RetryHints.ofScan(RetryHints.Scan.FULL_INFERENCE));

    /** The most commit groups that one transaction loads with types from a sample. */
    private static final int MAX_PROVISIONAL_GROUPS = 16;

    AttemptResult run(TableState initialState) {
        if (!load.loadScope().isReplace()) {
            load.destination().requireAppendable();
        }
        TableState target = getBaseState(initialState);
        AttemptResult result = load.retryHints().needsScan(RetryHints.Scan.FULL_INFERENCE)
                ? loadWithFullInference(target)
                : loadWithSample(target);
        return target.exists() ? result.andThen(() -> convertDeclaredColumns(target)) : result;
    }

    private AttemptResult loadWithFullInference(TableState target) {
        return SchemaInferrer.ofPendingItems(load, target, new RejectedFileTracker(load, target))
                .andThen(inferrer -> runWithPlanner(target, planner -> commit(target, planner, Optional.of(inferrer))));
    }

    /** Uses the stored schema. A sample is read only for a new table, or for columns whose types a full refresh infers again. */
    private AttemptResult loadWithSample(TableState target) {
        return runWithPlanner(target, planner -> {
            if (!planner.hasNext()
                    || (target.exists()
                            && load.createTargetSchema(target)
                                    .getColumnsToRefresh()
                                    .isEmpty())) {
                return commit(target, planner, Optional.empty());
            }
            List<SourceItem> sampleItems = planner.peek().getItems();
            return SchemaInferrer.of(
                            load.source(),
                            load.workerContext(),
                            () -> List.of(sampleItems).iterator(),
                            load.createTargetSchema(target),
                            SchemaInferrer.ScanLimit.SAMPLE,
                            _ -> false)
                    .andThen(sample -> commitWithSample(target, planner, sample));
        });
    }

    /** A changed declaration takes effect even if the run had no rows to load. */
    private AttemptResult convertDeclaredColumns(TableState planned) {
        if (load.policy().columns().getDeclaredColumns().isEmpty()) {
            return COMPLETED;
        }
        TargetSchema targetSchema = load.createTargetSchema(planned);
        targetSchema.addConversionWarnings(load.getWarnings());
        if (load.loadScope().isReplace() || !targetSchema.convertsDeclaredColumns()) {
            return COMPLETED;
        }
        TableState current = load.destination().loadTableState();
        TargetSchema remaining = load.createTargetSchema(current);
        return remaining.convertsDeclaredColumns()
                ? new TransactionRunner(load, remaining, Collections.emptyIterator()).run(current)
                : COMPLETED;
    }

    private TableState getBaseState(TableState target) {
        return load.loadScope().isReplace() ? load.destination().getStateAfterReplace(target) : target;
    }

    private AttemptResult runWithPlanner(TableState target, Function<LoadPlanner, AttemptResult> action) {
        LoadProgress progress = load.progress();
        long loadedByEarlierPlans = progress.getCommittedCounts().fileCount();
        LoadPlanner planner = new LoadPlanner(load, target);
        try (planner) {
            AttemptResult result = action.apply(planner);
            if (result instanceof Completed) {
                planner.requireComplete();
            }
            return result;
        } finally {
            progress.setSkippedFileCount(Math.max(0, planner.getSkippedFileCount() - loadedByEarlierPlans));
            progress.setFailedFiles(planner.getRejectedFiles());
        }
    }

    private AttemptResult commitWithSample(TableState target, LoadPlanner planner, SchemaInferrer sample) {
        if (sample.getItemFailure().isPresent() && load.skipsBadFiles()) {
            return NEEDS_FULL_INFERENCE;
        }
        TargetSchema targetSchema = load.extendSchema(target, List.of(), sample);
        if (sample.getItemFailure().isEmpty()
                && !targetSchema.getColumnsToRefresh().isEmpty()) {
            // The sample has no values for a column whose type is inferred again.
            return NEEDS_FULL_INFERENCE;
        }
        boolean isSchemaFinal = targetSchema.getDerivedColumns().stream()
                        .noneMatch(column -> column.typeSource() == Column.TypeSource.PROVISIONAL)
                && load.policy().columns().getUndeclaredPolicy() != ColumnRules.UndeclaredColumnPolicy.LOAD_FIRST;
        if (sample.getItemFailure().isPresent() || isSchemaFinal) {
            return commit(target, planner, Optional.of(sample));
        }
        TargetSchema provisionalSchema = targetSchema.withSampledFile(
                sample.getColumnCollector().getFirstFile().orElse(""));
        if (provisionalSchema.hasUndeclaredTextLatestBy()) {
            // The column may only be empty in the sample.
            return NEEDS_FULL_INFERENCE;
        }
        if (exceedsTransactionLimit(target, planner.peek())) {
            return NEEDS_FULL_INFERENCE;
        }
        // Use one transaction for all files, because a later value can still invalidate a provisional type.
        TransactionRunner runner = new TransactionRunner(load, provisionalSchema, planner);
        try {
            AttemptResult result = runner.run(target);
            if (result instanceof Completed) {
                sample.getColumnCollector().reportWarnings(load.getWarnings());
            }
            return result;
        } catch (Failure.BadData | FileChangedException e) {
            if (!load.source().getCapabilities().supportsSkippingItems()
                    || runner.getFailedGroup().isEmpty()) {
                throw e;
            }
            // The retry commits the files that precede the failed one.
            return NEEDS_FULL_INFERENCE;
        }
    }

    /** Returns whether a load is so large that it should read its files twice, in order to commit them group by group. */
    private boolean exceedsTransactionLimit(TableState target, CommitGroup firstGroup) {
        long groupBytes = load.workerContext().sizeLimits().maxGroupBytes();
        if (load.loadScope().isReplace() || !firstGroup.isFull(groupBytes)) {
            return false;
        }
        try (LoadPlanner planner = new LoadPlanner(load, target)) {
            return planner.streamGroups()
                    .skip(MAX_PROVISIONAL_GROUPS)
                    .findFirst()
                    .isPresent();
        }
    }

    private AttemptResult commit(TableState base, LoadPlanner planner, Optional<SchemaInferrer> inferrer) {
        if (load.loadScope().isReplace()) {
            return new ReplaceCommitter(base, List.of(new ReplaceCommitter.StreamInput(load, inferrer)))
                    .commit(List.of(planner));
        }
        return new IncrementalCommitter(load, base, planner.getRejectedFiles(), inferrer).commit(planner);
    }
}
