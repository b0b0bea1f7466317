package dev.lakeferry.engine.pipeline;

import dev.lakeferry.engine.report.BadRecordSummary;
import dev.lakeferry.spi.ledger.Checkpoint;

/** The outcome of reading all splits of one item. {@code rowCount} is the number of rows that were written. */
public record ItemResult(long rowCount, BadRecordSummary badRecords, Checkpoint checkpoint) {}
