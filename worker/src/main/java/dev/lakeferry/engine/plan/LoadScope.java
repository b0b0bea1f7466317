package dev.lakeferry.engine.plan;

import dev.lakeferry.api.sync.SyncSpec.Mode;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.engine.LoadPolicy;
import dev.lakeferry.protocol.RunIdentity;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.ledger.CommittedRuns;
import dev.lakeferry.spi.ledger.Provenance;
import java.util.Optional;

/**
 * The input that a run must load, derived from the sync mode and the table's committed runs.
 *
 * @param run the run identity under which to commit
 */
public record LoadScope(Scope scope, CommittedRuns.StreamRun run, Shard shard) {
    public enum Scope {
        /** Input that is not in the ledger. */
        NEW,
        /** All input that this run has not committed yet. */
        ALL,
        /** All input, which replaces the table's rows. */
        REPLACEMENT,
        NOTHING
    }

    private LoadScope(Scope scope, CommittedRuns.StreamRun run) {
        this(scope, run, Shard.UNSHARDED);
    }

    /**
     * Determines the scope for one worker. Files are sharded only if no worker must infer the schema for all. If the
     * leader claims the whole stream, the table records that, because the other workers may have exited before the
     * leader is retried.
     */
    public static LoadScope of(LoadPolicy policy, CommittedRuns.StreamRun run, Shard shard, TableState target) {
        LoadScope unsharded = of(policy.writeOptions(), run, target);
        if (shard.count() == 1) {
            return unsharded;
        }
        boolean isClaimedByLeader = target.committedRuns()
                .findLatestRun(run)
                .filter(committedRun ->
                        committedRun.undivided() && committedRun.formatRunId().equals(unsharded.getRunId()))
                .isPresent();
        if (!unsharded.isReplace()
                && !isClaimedByLeader
                && (target.exists() || policy.columns().areAllDeclared())) {
            return new LoadScope(unsharded.scope, unsharded.run, shard);
        }
        return new LoadScope(
                shard.isLeader() ? unsharded.scope : Scope.NOTHING,
                unsharded.run.withRunIdentity(unsharded.run.trigger().asUndivided()));
    }

    public static LoadScope of(LoadPolicy.WriteOptions writeOptions, CommittedRuns.StreamRun run, TableState target) {
        Optional<RunIdentity> previousRun = target.committedRuns().findLatestRun(run);
        if (previousRun
                .filter(committedRun -> committedRun.supersedes(run.trigger()))
                .isPresent()) {
            throw new Failure.Transient(
                    ErrorCode.RUN_SUPERSEDED, "a later run of this Sync has committed, so this one has stopped");
        }
        if (writeOptions.mode() == Mode.REPLACE) {
            return new LoadScope(
                    previousRun.equals(Optional.of(run.trigger())) ? Scope.NOTHING : Scope.REPLACEMENT, run);
        }
        if (target.exists() && target.committedRuns().isRefreshPending(run)) {
            return new LoadScope(Scope.REPLACEMENT, run);
        }
        if (writeOptions.incremental()) {
            return new LoadScope(Scope.NEW, run);
        }
        // A re-applied Sync only completes the run that its predecessor last made.
        RunIdentity trigger = target.committedRuns().findRepeatedRun(run).orElse(run.trigger());
        return new LoadScope(Scope.ALL, run.withRunIdentity(trigger));
    }

    public LoadScope withUpdate(Provenance.Update update) {
        return new LoadScope(scope, run.withUpdate(update), shard);
    }

    public boolean isReplace() {
        return scope == Scope.REPLACEMENT;
    }

    public String getRunId() {
        return run.trigger().formatRunId();
    }
}
