package dev.lakeferry.engine.commit;

import static dev.lakeferry.engine.AttemptResult.Completed.COMPLETED;
import static java.util.stream.Collectors.toMap;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.data.convert.ColumnInference;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.engine.AttemptResult;
import dev.lakeferry.engine.AttemptResult.Conflict;
import dev.lakeferry.engine.AttemptResult.Restart;
import dev.lakeferry.engine.LoadContext;
import dev.lakeferry.engine.StepResult;
import dev.lakeferry.engine.StepResult.Aborted;
import dev.lakeferry.engine.StepResult.Success;
import dev.lakeferry.engine.plan.CommitGroup;
import dev.lakeferry.engine.plan.LoadPlanner;
import dev.lakeferry.engine.schema.NewColumnCollector;
import dev.lakeferry.engine.schema.SchemaInferrer;
import dev.lakeferry.engine.schema.TargetSchema;
import dev.lakeferry.io.temp.SpillableSortedMap;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.source.FileChangedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Replaces all rows and ledger entries of a table in one commit. */
public record ReplaceCommitter(TableState base, List<StreamInput> inputs) {
    /** The load of one stream, and its inferred schema if inference has run. */
    public record StreamInput(LoadContext load, Optional<SchemaInferrer> inferrer) {}

    /**
     * Replaces a table that several streams share. All schemas are inferred first, because one stream cannot be retried
     * after the others have written their rows.
     */
    public static AttemptResult replaceSharedTable(TableState base, List<LoadContext> loads) {
        return inferUntilStable(base, loads, new TreeSet<>(String.CASE_INSENSITIVE_ORDER))
                .andThen(inputs -> {
                    ReplaceCommitter replacement = new ReplaceCommitter(base, inputs);
                    return replacement.commit(replacement.createPlans(Stream::of));
                });
    }

    /** Repeats the inference while it finds further columns whose types must be inferred from their values. */
    private static StepResult<List<StreamInput>> inferUntilStable(
            TableState base, List<LoadContext> loads, Set<String> valueInferredColumns) {
        return inferColumns(base, loads, valueInferredColumns).flatMap(inputs -> {
            List<String> columns = inputs.stream()
                    .flatMap(input ->
                            input.inferrer.orElseThrow().getColumnCollector().getColumnsNeedingValues().stream())
                    .toList();
            return valueInferredColumns.addAll(columns)
                    ? inferUntilStable(base, loads, valueInferredColumns)
                    : new Success<>(inputs);
        });
    }

    /** Infers one type for each column from the values of all streams. */
    private static StepResult<List<StreamInput>> inferColumns(
            TableState base, List<LoadContext> loads, Set<String> valueInferredColumns) {
        Map<String, ColumnInference> inferences = new HashMap<>();
        List<StreamInput> inputs = new ArrayList<>();
        List<Column> derived = List.of();
        for (LoadContext load : loads) {
            TargetSchema targetSchema = load.createTargetSchema(base).withDerivedColumns(derived);
            StepResult<SchemaInferrer> inference = SchemaInferrer.readOnce(
                    load.source(),
                    load.workerContext(),
                    new LoadPlanner(load, base).listPendingItems(),
                    targetSchema,
                    new NewColumnCollector(targetSchema, valueInferredColumns, inferences));
            switch (inference) {
                case Aborted(Restart restart) -> {
                    return new Aborted<>(restart);
                }
                case Success(SchemaInferrer inferrer) -> {
                    inputs.add(new StreamInput(load, Optional.of(inferrer)));
                    derived = load.extendSchema(base, derived, inferrer).getDerivedColumns();
                }
            }
        }
        return new Success<>(inputs);
    }

    public AttemptResult commit(List<Iterator<CommitGroup>> plans) {
        TransactionRunner runner = new TransactionRunner(createTransactionInputs(plans));
        try {
            if (runner.run(base) instanceof Restart restart) {
                return restart;
            }
            inputs.forEach(input -> input.inferrer.ifPresent(
                    inferrer -> inferrer.getColumnCollector().reportWarnings(input.load.getWarnings())));
            return COMPLETED;
        } catch (FileChangedException e) {
            return new Conflict("a file changed while it was being read");
        } catch (Failure.BadData e) {
            TransactionRunner.FailedGroup failedGroup =
                    runner.getFailedGroup().filter(_ -> !e.hasLocation()).orElseThrow(() -> e);
            if (failedGroup.group().pendingItems().size() == 1) {
                throw failedGroup
                        .load()
                        .attributeFailureToItem(
                                failedGroup.group().pendingItems().getFirst(), e);
            }
            // The destination rejected a row of the group. Retry with one file per group to identify its file.
            return commit(createPlans(CommitGroup::splitByItem));
        }
    }

    private List<TransactionRunner.StreamInput> createTransactionInputs(List<Iterator<CommitGroup>> plans) {
        // One transaction has one type for each column, so all streams get the same derived columns.
        List<Column> derived = inputs.stream()
                .flatMap(input -> input.load.createTargetSchema(base).getDeclaredColumnsToRefresh().stream())
                .collect(toMap(Column::name, column -> column, (first, _) -> first, LinkedHashMap::new))
                .values()
                .stream()
                .toList();
        for (StreamInput input : inputs) {
            input.inferrer.flatMap(SchemaInferrer::getItemFailure).ifPresent(itemFailure -> {
                throw itemFailure.failure();
            });
            if (input.inferrer.isPresent()) {
                derived = input.load
                        .extendSchema(base, derived, input.inferrer.get())
                        .getDerivedColumns();
            }
        }
        List<TransactionRunner.StreamInput> transactionInputs = new ArrayList<>();
        for (StreamInput input : inputs) {
            transactionInputs.add(new TransactionRunner.StreamInput(
                    input.load,
                    input.load.createTargetSchema(base).withDerivedColumns(derived),
                    plans.get(transactionInputs.size())));
        }
        if (transactionInputs.stream()
                        .map(transactionInput -> transactionInput.targetSchema().getMergeOptions())
                        .distinct()
                        .count()
                > 1) {
            throw new Failure.Misconfigured(
                    ErrorCode.CONFLICTING_STREAMS,
                    "the streams that share %s can be refreshed only if they have the same mode, primaryKey and latestBy"
                            .formatted(inputs.getFirst().load.destination().getName()));
        }
        return transactionInputs;
    }

    /** Plans the groups of each stream. A file that several streams select is assigned to the first. */
    private List<Iterator<CommitGroup>> createPlans(Function<CommitGroup, Stream<CommitGroup>> split) {
        SpillableSortedMap seen =
                new SpillableSortedMap(inputs.getFirst().load.workerContext().tempStorage());
        Predicate<CommitGroup.PendingItem> isFirst = pending -> {
            boolean first = seen.get(pending.item().ledgerName()) == null;
            seen.put(pending.item().ledgerName(), "");
            return first;
        };
        return inputs.stream()
                .map(input -> new LoadPlanner(input.load, base)
                        .streamGroups()
                        .map(group -> new CommitGroup(
                                group.pendingItems().stream().filter(isFirst).toList(), List.of()))
                        .filter(group -> !group.pendingItems().isEmpty())
                        .flatMap(split)
                        .iterator())
                .toList();
    }
}
