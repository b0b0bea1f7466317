package dev.lakeferry.connector.memory;

import dev.lakeferry.spi.destination.Transaction;
import dev.lakeferry.spi.destination.WritePlan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The rows that one transaction of an {@link InMemoryDestination} deletes and adds. */
final class RowChanges {
    private final WritePlan writePlan;
    private final List<String> deletedFiles = new ArrayList<>();
    private final List<Map<String, String>> addedRows = new ArrayList<>();

    RowChanges(WritePlan writePlan) {
        if (writePlan.merge() != null && writePlan.merge().latestBy() != null) {
            throw new UnsupportedOperationException("InMemoryDestination does not support latestBy");
        }
        this.writePlan = writePlan;
    }

    void addRow(Map<String, String> row) {
        addedRows.add(row);
    }

    void deleteRowsOfFiles(List<String> files) {
        deletedFiles.addAll(files);
    }

    List<Map<String, String>> removeDeletedRows(List<Map<String, String>> rows) {
        return rows.stream()
                .filter(row -> !writePlan.isReplace() && !deletedFiles.contains(row.get(Transaction.SOURCE_FILE)))
                .toList();
    }

    /** Returns {@code rows} followed by the added rows. In a merge, a row replaces the earlier one that has its key. */
    List<Map<String, String>> writeAddedRows(List<Map<String, String>> rows) {
        List<Map<String, String>> allRows =
                Stream.concat(rows.stream(), addedRows.stream()).toList();
        if (writePlan.merge() == null) {
            return allRows;
        }
        Map<List<String>, Map<String, String>> rowsByKey = new LinkedHashMap<>();
        allRows.forEach(row ->
                rowsByKey.put(writePlan.merge().key().stream().map(row::get).toList(), row));
        return List.copyOf(rowsByKey.values());
    }
}
