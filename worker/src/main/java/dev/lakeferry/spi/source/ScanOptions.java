package dev.lakeferry.spi.source;

import java.util.function.Consumer;

/**
 * Specifies which rows the items of a source must cover.
 *
 * @param isIncremental whether a range starts after the checkpoint in the ledger, rather than at the first row
 * @param skipsBadRecords whether the ledger's row count can be lower than the number of rows that were read
 */
public record ScanOptions(boolean isIncremental, boolean skipsBadRecords, Consumer<String> warningConsumer) {}
