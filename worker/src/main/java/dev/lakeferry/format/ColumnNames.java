package dev.lakeferry.format;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.type.SchemaLimits;
import dev.lakeferry.io.FormatException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

public final class ColumnNames {
    private ColumnNames() {}

    /**
     * Returns names that are stripped, non-empty and unique. Valid names are unchanged, even if they differ only in
     * case.
     */
    public static List<String> makeUnique(List<String> header) {
        if (header.size() > SchemaLimits.MAX_COLUMNS) {
            throw new FormatException(
                    ErrorCode.FORMAT_LIMIT_EXCEEDED, "it has more than 10,000 columns, which is the limit");
        }
        List<String> stripped = header.stream().map(String::strip).toList();
        Set<String> headerNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        headerNames.addAll(stripped);
        Map<String, Integer> lastSuffix = new HashMap<>();
        Set<String> usedNames = new HashSet<>();
        List<String> names = new ArrayList<>();
        for (String originalName : stripped) {
            String base = originalName.isEmpty() ? "column_" + (names.size() + 1) : originalName;
            String name = base;
            while ((!name.equals(originalName) && headerNames.contains(name)) || !usedNames.add(name)) {
                name = base + "_" + lastSuffix.merge(base, 2, (last, _) -> last + 1);
            }
            names.add(name);
        }
        return names;
    }
}
