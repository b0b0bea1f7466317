package dev.lakeferry.connector.delta;

import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.ledger.CommitValidator;
import dev.lakeferry.ledger.StoredState;
import dev.lakeferry.ledger.commitlog.CommitLogEntry;
import dev.lakeferry.ledger.commitlog.LedgerIndex;
import dev.lakeferry.ledger.commitlog.LinkedCommitLog;
import dev.lakeferry.spi.destination.BatchEncoder;
import dev.lakeferry.spi.destination.BatchWriter;
import dev.lakeferry.spi.destination.Deletions;
import dev.lakeferry.spi.destination.PerBatchEncoder;
import dev.lakeferry.spi.destination.Transaction;
import dev.lakeferry.spi.destination.WritePlan;
import dev.lakeferry.spi.ledger.AttemptCounts;
import dev.lakeferry.spi.ledger.CommittedCounts;
import dev.lakeferry.spi.ledger.LedgerEntry;
import dev.lakeferry.spi.ledger.ObservedHints;
import java.util.List;
import java.util.Optional;

/**
 * Records files without columns while no table exists. They have no rows, so their ledger entries only need to last for
 * this run.
 */
final class LedgerOnlyTransaction implements Transaction {
    private final DeltaTableHandle tableHandle;
    private final WritePlan writePlan;
    private final CommitValidator validator;
    private final LedgerIndex logEntries;
    private final WorkerContext workerContext;

    LedgerOnlyTransaction(
            DeltaTableHandle tableHandle, WritePlan writePlan, CommitValidator validator, WorkerContext workerContext) {
        this.workerContext = workerContext;
        this.logEntries = new LedgerIndex(workerContext.tempStorage());
        this.tableHandle = tableHandle;
        this.validator = validator;
        this.writePlan = writePlan;
    }

    @Override
    public BatchEncoder createEncoder() {
        return new PerBatchEncoder(this::createWriter);
    }

    private BatchWriter createWriter(Schema schema) {
        return new BatchWriter() {
            @Override
            public void prepare(Batch batch) {}

            @Override
            public void write() {
                throw new IllegalStateException("a row needs a column");
            }
        };
    }

    @Override
    public void deleteRowsOfFiles(List<String> files) {}

    @Override
    public void addLedgerEntries(List<LedgerEntry> entries) {
        validator.validateRevisions(entries);
        entries.stream().map(CommitLogEntry::of).forEach(logEntries::applyEntry);
    }

    @Override
    public void addHints(ObservedHints hints) {}

    @Override
    public void addCounts(AttemptCounts.Key key, CommittedCounts counts) {
        validator.addCounts(key, counts);
    }

    @Override
    public Outcome commit() {
        StoredState next = validator.createNextState(tableHandle.getTableState(), List.of(), Deletions.NONE);
        LinkedCommitLog progressLog = tableHandle.getProgressLog();
        progressLog.applyCommit(
                Optional.empty(),
                progressLog
                        .getHeader()
                        .createNext(writePlan, next, workerContext.clock().instant()),
                logEntries);
        return Outcome.COMMITTED;
    }

    @Override
    public void close() {
        logEntries.close();
    }
}
