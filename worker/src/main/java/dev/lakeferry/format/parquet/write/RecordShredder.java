package dev.lakeferry.format.parquet.write;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.vector.ListVector;
import dev.lakeferry.data.vector.StructVector;
import dev.lakeferry.data.vector.Vector;
import java.util.Arrays;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Shreds a nested column into its leaf columns. Each entry has repetition and definition levels, and a row in the
 * current vector.
 */
final class RecordShredder {
    /** The row of an entry whose value or ancestor is NULL or an empty list. */
    static final int ABSENT = -1;

    private final int[] rows;
    private final short[] repetitions;
    private final short[] definitions;
    private final short depth;

    /** For top-level rows only: the entries that all columns without NULLs share. */
    private @Nullable RecordShredder allPresentEntries;

    private RecordShredder(int[] rows, short[] repetitions, short[] definitions, int depth) {
        this.rows = rows;
        this.repetitions = repetitions;
        this.definitions = definitions;
        this.depth = (short) depth;
    }

    static RecordShredder ofRows(int from, int to) {
        int[] rows = new int[to - from];
        for (int i = 0; i < rows.length; i++) {
            rows[i] = from + i;
        }
        short[] zeros = new short[rows.length];
        short[] ones = new short[rows.length];
        Arrays.fill(ones, (short) 1);
        RecordShredder entries = new RecordShredder(rows, zeros, zeros, 0);
        entries.allPresentEntries = rows.length == 0 ? null : new RecordShredder(rows, zeros, ones, 0);
        return entries;
    }

    int[] getRows() {
        return rows;
    }

    short[] getRepetitionLevels() {
        return repetitions;
    }

    short[] getDefinitionLevels() {
        return definitions;
    }

    /** Adds the values of an optional field to its leaf columns, which are the next elements of {@code leaves}. */
    void shred(DataType type, Vector values, Iterator<LeafColumnBuffer> leaves) {
        applyNulls(values).shredPresent(type, values, leaves);
    }

    private RecordShredder applyNulls(Vector values) {
        if (allPresentEntries != null && !values.hasNulls(rows[0], rows[0] + rows.length)) {
            return allPresentEntries;
        }
        RecordShredder present = new RecordShredder(rows.clone(), repetitions, definitions.clone(), depth);
        for (int i = 0; i < rows.length; i++) {
            if (rows[i] == ABSENT || values.isNull(rows[i])) {
                present.rows[i] = ABSENT;
            } else {
                present.definitions[i]++;
            }
        }
        return present;
    }

    private void shredPresent(DataType type, Vector values, Iterator<LeafColumnBuffer> leaves) {
        switch (type) {
            case DataType.Struct struct -> {
                for (int i = 0; i < struct.fields().size(); i++) {
                    shred(struct.fields().get(i).type(), ((StructVector) values).getField(i), leaves);
                }
            }
            case DataType.ListOf list ->
                expandElements((ListVector) values).shred(list.element(), ((ListVector) values).getElements(), leaves);
            case DataType.MapOf map -> {
                RecordShredder entries = expandElements((ListVector) values);
                StructVector pairs = (StructVector) ((ListVector) values).getElements();
                entries.shredPresent(map.key(), pairs.getField(0), leaves);
                entries.shred(map.value(), pairs.getField(1), leaves);
            }
            default -> leaves.next().addEntries(this, values);
        }
    }

    private RecordShredder expandElements(ListVector lists) {
        int count = Arrays.stream(rows)
                .map(row -> row == ABSENT ? 1 : Math.max(1, lists.getEnd(row) - lists.getStart(row)))
                .sum();
        RecordShredder elements = new RecordShredder(new int[count], new short[count], new short[count], depth + 1);
        int position = 0;
        for (int i = 0; i < rows.length; i++) {
            int length = rows[i] == ABSENT ? 0 : lists.getEnd(rows[i]) - lists.getStart(rows[i]);
            for (int j = 0; j < Math.max(length, 1); j++, position++) {
                elements.rows[position] = length == 0 ? ABSENT : lists.getStart(rows[i]) + j;
                elements.repetitions[position] = j == 0 ? repetitions[i] : elements.depth;
                elements.definitions[position] = (short) (definitions[i] + Math.min(length, 1));
            }
        }
        return elements;
    }
}
