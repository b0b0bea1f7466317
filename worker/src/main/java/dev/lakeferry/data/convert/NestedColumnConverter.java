package dev.lakeferry.data.convert;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.convert.ConversionErrorHandler.ConversionError;
import dev.lakeferry.data.json.JsonWriter;
import dev.lakeferry.data.parse.ParseResult;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.vector.ListVector;
import dev.lakeferry.data.vector.StructVector;
import dev.lakeferry.data.vector.Vector;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Converts lists to lists, maps to maps, and structs to structs by field name. An invalid element or field invalidates
 * the whole value.
 */
record NestedColumnConverter(ColumnConverter childConverter, ConversionErrorHandler errorHandler) {
    static boolean isApplicable(DataType source, DataType target) {
        return source instanceof DataType.Nested && source.getClass() == target.getClass();
    }

    void convert(Column source, Vector from, Column target, Vector output, int rowCount) {
        if (from instanceof ListVector list) {
            convertListsInBulk(source, list, target, (ListVector) output, rowCount);
        } else {
            convertStructsInBulk(source, (StructVector) from, target, (StructVector) output, rowCount);
        }
    }

    private void convertListsInBulk(Column source, ListVector from, Column target, ListVector output, int rowCount) {
        output.copyRanges(from, rowCount);
        Map<Integer, ConversionError> errorsByElement = new HashMap<>();
        childConverter.convert(
                source.withType(((DataType.Repeated) source.type()).element()), from.getElements(),
                target.withType(((DataType.Repeated) target.type()).element()), output.getElements(),
                from.getElementCount(), errorsByElement::putIfAbsent);
        for (int row = 0; row < rowCount; row++) {
            if (from.isNull(row)) {
                continue;
            }
            ConversionError error = null;
            for (int i = from.getStart(row); !errorsByElement.isEmpty() && error == null && i < from.getEnd(row); i++) {
                error = errorsByElement.get(i);
            }
            if (error == null && target.type() instanceof DataType.MapOf map) {
                error = findKeyError(map, output, row);
            }
            if (error != null) {
                errorHandler.handleError(row, error);
            }
        }
    }

    private static @Nullable ConversionError findKeyError(DataType.MapOf type, ListVector entries, int row) {
        Vector keys = ((StructVector) entries.getElements()).getField(0);
        Set<String> seenKeys = new HashSet<>();
        for (int i = entries.getStart(row); i < entries.getEnd(row); i++) {
            String key = JsonWriter.formatValue(type.key(), keys, i);
            if (keys.isNull(i) || !seenKeys.add(key)) {
                return new ConversionError(key, ParseResult.BAD_KEY, type);
            }
        }
        return null;
    }

    private void convertStructsInBulk(
            Column source, StructVector from, Column target, StructVector output, int rowCount) {
        List<DataType.Field> sourceFields = ((DataType.Struct) source.type()).fields();
        DataType.Struct targetStruct = (DataType.Struct) target.type();
        Map<Integer, ConversionError> errorsByRow = new HashMap<>();
        BitSet assignedFields = new BitSet();
        output.copyNulls(from, rowCount);
        for (int i = 0; i < sourceFields.size(); i++) {
            int index = targetStruct.indexOf(sourceFields.get(i).name());
            if (index >= 0 && !assignedFields.get(index)) {
                assignedFields.set(index);
                childConverter.convert(
                        source.withType(sourceFields.get(i).type()),
                        from.getField(i),
                        target.withType(targetStruct.fields().get(index).type()),
                        output.getField(index),
                        rowCount,
                        errorsByRow::putIfAbsent);
                continue;
            }
            for (int row = 0; row < rowCount; row++) {
                if (!from.getField(i).isNull(row)) {
                    errorsByRow.putIfAbsent(
                            row,
                            new ConversionError(sourceFields.get(i).name(), ParseResult.UNKNOWN_FIELD, targetStruct));
                }
            }
        }
        for (int index = assignedFields.nextClearBit(0);
                index < targetStruct.fields().size();
                index = assignedFields.nextClearBit(index + 1)) {
            IntStream.range(0, rowCount).forEach(output.getField(index)::setNull);
        }
        // Report errors last, because converting a later field would overwrite the NULL that the handler sets.
        errorsByRow.forEach(errorHandler::handleError);
    }
}
