package dev.lakeferry.spi.ledger;

import java.util.Map;
import java.util.Set;

/**
 * The {@link dev.lakeferry.data.parse.FormatHints} that one stream's values showed in one transaction.
 *
 * @param streamKey separates the streams that share a table, since each can have its own locale
 */
public record ObservedHints(String streamKey, Map<String, Set<String>> byColumn) {}
