package dev.lakeferry.engine.schema;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.data.BatchReader;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.destination.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Names the columns of a file that has no header: after the declared columns, or else those of the table. */
final class PositionalColumnResolver {
    private PositionalColumnResolver() {}

    static List<String> resolveNames(
            BatchReader reader,
            ColumnRules rules,
            List<String> storedNames,
            Map<String, TableState.ColumnDefault> columnDefaults) {
        List<String> names = reader.getSchema().getColumnNames();
        int unnamedCount = (int) IntStream.range(0, names.size())
                .filter(column -> reader.getNameSource(column) == BatchReader.NameSource.POSITION)
                .count();
        if (unnamedCount == 0) {
            return names;
        }
        Set<String> suppliedNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        suppliedNames.addAll(names.subList(unnamedCount, names.size()));
        suppliedNames.add(Transaction.SOURCE_FILE);
        List<String> declared = rules.getDeclaredColumns().stream()
                .map(ColumnRules.DeclaredColumn::sourceName)
                .filter(name -> !suppliedNames.contains(name))
                .toList();
        List<String> expectedNames = !declared.isEmpty()
                ? declared
                : selectWritableColumns(
                        storedNames.stream()
                                .filter(name -> !suppliedNames.contains(name))
                                .toList(),
                        columnDefaults,
                        unnamedCount);
        // Keep positional names such as f3 if a declaration uses them, or an earlier run created the table with them.
        if (expectedNames.isEmpty()
                || declared.stream().anyMatch(name -> name.matches("(?i)f\\d+"))
                || expectedNames.getFirst().equalsIgnoreCase("f0")) {
            return names;
        }
        if (declared.size() < unnamedCount && rules.getDeclaredColumns().size() == unnamedCount) {
            throw new Failure.BadData(
                            ErrorCode.COLUMN_COUNT_MISMATCH,
                            "has no header and as many columns as spec.columns, though its path supplies some of those. Set files.hivePartitioning to false, or list only the columns stored in the file")
                    .withSubject(reader.getSourceProperties().getLocation());
        }
        if (declared.isEmpty() && expectedNames.size() != unnamedCount) {
            // The counts differ, and there is no way to determine which column is extra or missing.
            throw new Failure.BadData(
                            ErrorCode.COLUMN_COUNT_MISMATCH,
                            "has no header and %d columns, but the table has %d. List the file's columns, in order, in spec.columns"
                                    .formatted(unnamedCount, expectedNames.size()))
                    .withSubject(reader.getSourceProperties().getLocation());
        }
        List<String> resolved = new ArrayList<>(names);
        for (int i = 0; i < Math.min(unnamedCount, expectedNames.size()); i++) {
            resolved.set(i, expectedNames.get(i));
        }
        return resolved;
    }

    /**
     * Returns the first list that has {@code fieldCount} names: all columns, all except generated columns, or all except
     * generated and identity columns. Defaults to the second.
     */
    private static List<String> selectWritableColumns(
            List<String> storedNames, Map<String, TableState.ColumnDefault> columnDefaults, int fieldCount) {
        List<String> nonGenerated = storedNames.stream()
                .filter(name -> columnDefaults.get(name) != TableState.ColumnDefault.COMPUTED)
                .toList();
        List<String> nonIdentity = nonGenerated.stream()
                .filter(name -> columnDefaults.get(name) != TableState.ColumnDefault.SERIAL)
                .toList();
        return Stream.of(storedNames, nonGenerated, nonIdentity)
                .filter(names -> names.size() == fieldCount)
                .findFirst()
                .orElse(nonGenerated);
    }
}
