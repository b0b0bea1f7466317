package dev.lakeferry.model;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.commons.lang3.math.NumberUtils;

/** The rows that the destination must have, and the version of each source item that has been loaded. Immutable. */
record TableModel(Map<Long, ExpectedRow> rows, Map<ItemKey, SourceItem> loadedItems) {
    static final TableModel EMPTY = new TableModel(Map.of(), Map.of());

    private static final Pattern PLAIN_NUMBER = Pattern.compile("[1-9]\\d*(\\.\\d+)?");

    record ItemKey(int syncIndex, String name) {}

    /** With {@code isNumberByChoice}, a person has chosen a numeric type, so {@code 007} may be stored as 7. */
    record ExpectedRow(ItemKey item, String code, boolean isNumberByChoice) {
        boolean matches(String storedCode) {
            return code.equals(storedCode)
                    || ((isNumberByChoice || isPlainNumber(code))
                            && NumberUtils.isParsable(storedCode)
                            && new BigDecimal(code).compareTo(new BigDecimal(storedCode)) == 0);
        }
    }

    static boolean isPlainNumber(String code) {
        return PLAIN_NUMBER.matcher(code).matches();
    }

    boolean hasRowsOfOtherSync(int syncIndex) {
        return rows.values().stream().anyMatch(row -> row.item.syncIndex != syncIndex);
    }

    /** With {@code deletesEarlierRows}, the rows of the item's earlier versions are deleted first. */
    TableModel load(ItemKey key, SourceItem item, boolean deletesEarlierRows, boolean isNumberByChoice) {
        Map<Long, ExpectedRow> newRows = new TreeMap<>(rows);
        newRows.values().removeIf(row -> deletesEarlierRows && row.item.equals(key));
        item.rows().forEach(row -> newRows.put(row.id(), new ExpectedRow(key, row.code(), isNumberByChoice)));
        Map<ItemKey, SourceItem> newItems = new HashMap<>(loadedItems);
        newItems.put(key, item);
        return new TableModel(newRows, newItems);
    }

    boolean hasRowsOf(ItemKey key) {
        return rows.values().stream().anyMatch(row -> row.item.equals(key));
    }

    boolean matches(List<SourceItem.Row> storedRows) {
        return storedRows.stream().map(SourceItem.Row::id).toList().equals(List.copyOf(rows.keySet()))
                && storedRows.stream().allMatch(row -> rows.get(row.id()).matches(row.code()));
    }
}
