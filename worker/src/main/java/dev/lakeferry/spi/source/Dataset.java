package dev.lakeferry.spi.source;

/**
 * The stored data that a source reads. The engine uses it only to find the ledger entries that belong to a Stream: files are
 * recognized by their content, and a table by its identifiers.
 */
public sealed interface Dataset permits FileDataset, TableDataset {}
