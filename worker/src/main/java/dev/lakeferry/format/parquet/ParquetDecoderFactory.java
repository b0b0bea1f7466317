package dev.lakeferry.format.parquet;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.vector.ListVector;
import dev.lakeferry.format.typed.FieldDecoder;
import dev.lakeferry.format.typed.RecordAssembler;
import dev.lakeferry.io.FormatException;
import dev.lakeferry.io.FormatLimits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Creates decoders for a Parquet schema, which assemble nested values from the levels of their primitive columns. */
final class ParquetDecoderFactory {
    /** The definition level, repetition level and nesting depth of a field. */
    private record Level(int definition, int repetition, int depth) {
        static final Level TOP = new Level(0, 0, 0);

        Level enterOptional() {
            return new Level(definition + 1, repetition, depth);
        }

        Level enterRepeated() {
            return new Level(definition + 1, repetition + 1, depth + 1);
        }

        Level enterStruct() {
            return new Level(definition, repetition, depth + 1);
        }
    }

    private final RecordAssembler records;
    private final ParquetReader.Decimals decimals;
    private final JulianCalendarRebaser calendar;
    private final Map<Integer, DataType.Scalar> stringEncodedTypes;
    private final List<ColumnCursor> cursors = new ArrayList<>();
    private final int blockCapacity;
    private int primitiveCount;

    /** The run decoder of the most recent primitive field, or null if it has none. */
    private @Nullable RunDecoder runDecoder;

    ParquetDecoderFactory(
            RecordAssembler records, ParquetReader.Decimals decimals, ParquetFooter footer, int blockCapacity) {
        this.blockCapacity = blockCapacity;
        this.calendar = footer.calendar();
        this.stringEncodedTypes = footer.stringEncodedTypes();
        this.records = records;
        this.decimals = decimals;
    }

    /** Returns the cursors of all the columns so far. */
    List<ColumnCursor> getCursors() {
        return cursors;
    }

    /** Each column of the file must be given to this or to {@link #skipColumn}, in order. */
    FieldDecoder createColumnField(Type type) {
        return createField(type, Level.TOP);
    }

    /** Returns the column at {@code index}, for which {@code field} was just created, if it can be decoded in runs. */
    Optional<FlatColumn> findFlatColumn(int index, Type type, FieldDecoder field) {
        return type.isPrimitive() && !type.isRepetition(Type.Repetition.REPEATED) && runDecoder != null
                ? Optional.of(new FlatColumn(index, cursors.getLast(), runDecoder, field.decoder()))
                : Optional.empty();
    }

    void skipColumn(Type type) {
        if (type.isPrimitive()) {
            primitiveCount++;
        } else {
            type.asGroupType().getFields().forEach(this::skipColumn);
        }
    }

    private FieldDecoder createField(Type type, Level parent) {
        return switch (type.getRepetition()) {
            case REQUIRED -> createValueField(type, parent);
            case OPTIONAL -> createValueField(type, parent.enterOptional());
            case REPEATED -> createListField(parent, elementLevel -> createValueField(type, elementLevel));
        };
    }

    /** Creates the field for the values of {@code type}, ignoring its repetition. */
    private FieldDecoder createValueField(Type type, Level level) {
        if (level.depth > DataType.MAX_DEPTH) {
            throw new FormatException(ErrorCode.FORMAT_LIMIT_EXCEEDED, "its schema " + FormatLimits.TOO_DEEP);
        }
        if (type.isPrimitive()) {
            return createPrimitiveField(type.asPrimitiveType(), level);
        }
        GroupType group = type.asGroupType();
        if (group.getFieldCount() == 0) {
            throw new FormatException(
                    ErrorCode.FILE_FEATURE_UNSUPPORTED,
                    "the group '%s' in its schema has no fields".formatted(group.getName()));
        }
        if (group.getFieldCount() != 1 || !group.getType(0).isRepetition(Type.Repetition.REPEATED)) {
            return createStructField(group, level);
        }
        Type repeated = group.getType(0);
        return switch (group.getLogicalTypeAnnotation()) {
            case LogicalTypeAnnotation.ListLogicalTypeAnnotation _ ->
                createListField(
                        level,
                        elementLevel -> isElement(repeated, group)
                                ? createValueField(repeated, elementLevel)
                                : createField(repeated.asGroupType().getType(0), elementLevel));
            case LogicalTypeAnnotation.MapLogicalTypeAnnotation _, LogicalTypeAnnotation.MapKeyValueTypeAnnotation _ ->
                repeated.isPrimitive()
                        ? createListField(level, elementLevel -> createValueField(repeated, elementLevel))
                        : createMapField(repeated.asGroupType(), level);
            case null, default -> createStructField(group, level);
        };
    }

    /**
     * Detects the legacy list layouts in which the repeated field is the element. In the standard layout it wraps the
     * element.
     */
    private static boolean isElement(Type repeated, GroupType list) {
        return repeated.isPrimitive()
                || repeated.asGroupType().getFieldCount() != 1
                || repeated.asGroupType().getType(0).isRepetition(Type.Repetition.REPEATED)
                || repeated.getName().equals("array")
                || repeated.getName().equals(list.getName() + "_tuple");
    }

    private FieldDecoder createPrimitiveField(PrimitiveType type, Level level) {
        DataType.Scalar encodedType = stringEncodedTypes.get(primitiveCount);
        ColumnCursor cursor = new ColumnCursor(
                primitiveCount++,
                new ColumnDescriptor(new String[] {type.getName()}, type, level.repetition, level.definition),
                blockCapacity);
        cursors.add(cursor);
        ParquetScalarDecoders.ScalarField plain =
                new ParquetScalarDecoders(type, cursor, records, decimals).createField();
        FieldDecoder stored = calendar.rebaseField(type, plain.field());
        FieldDecoder scalar = encodedType != null && stored.type() == DataType.Scalar.STRING
                ? StringEncodedTypes.createField(encodedType, stored, records)
                : stored;
        runDecoder = scalar.equals(plain.field()) ? plain.runDecoder() : null;
        FieldDecoder.Decoder value = scalar.decoder();
        return scalar.withDecoder((into, row) -> {
            if (cursor.hasValue()) {
                value.decode(into, row);
            } else {
                into.setNull(row);
            }
            cursor.advance();
        });
    }

    private FieldDecoder createStructField(GroupType group, Level level) {
        int first = cursors.size();
        FieldDecoder struct = FieldDecoder.ofStruct(
                group.getFields().stream().map(Type::getName).toList(),
                group.getFields().stream()
                        .map(member -> createField(member, level.enterStruct()))
                        .toList());
        ColumnCursor[] leafCursors = getCursorsFrom(first);
        return struct.withDecoder((into, row) -> {
            if (leafCursors[0].getDefinitionLevel() >= level.definition) {
                struct.decoder().decode(into, row);
            } else {
                into.setNull(row);
                advance(leafCursors);
            }
        });
    }

    /** A map with no values is a list of its keys. */
    private FieldDecoder createMapField(GroupType entry, Level level) {
        if (entry.getFieldCount() == 1) {
            return createListField(level, elementLevel -> createField(entry.getType(0), elementLevel));
        }
        FieldDecoder entries = createListField(level, elementLevel -> createStructField(entry, elementLevel));
        List<DataType.Field> pair = ((DataType.Struct) ((DataType.ListOf) entries.type()).element()).fields();
        return pair.size() == 2
                ? new FieldDecoder(
                        new DataType.MapOf(pair.get(0).type(), pair.get(1).type()),
                        entries.typeSource(),
                        entries.decoder())
                : entries;
    }

    private FieldDecoder createListField(Level level, Function<Level, FieldDecoder> elementFactory) {
        int first = cursors.size();
        Level elementLevel = level.enterRepeated();
        FieldDecoder element = elementFactory.apply(elementLevel);
        ColumnCursor[] leafCursors = getCursorsFrom(first);
        return FieldDecoder.ofNested(new DataType.ListOf(element.type()), List.of(element), (into, row) -> {
            ListVector list = (ListVector) into;
            list.beginList(row);
            if (leafCursors[0].getDefinitionLevel() < elementLevel.definition) {
                if (leafCursors[0].getDefinitionLevel() < level.definition) {
                    list.setNull(row);
                }
                advance(leafCursors);
                return;
            }
            do {
                element.decoder().decode(list.getElements(), records.addElement(list, row));
            } while (leafCursors[0].getRepetitionLevel() == elementLevel.repetition);
        });
    }

    private ColumnCursor[] getCursorsFrom(int first) {
        return cursors.subList(first, cursors.size()).toArray(ColumnCursor[]::new);
    }

    private static void advance(ColumnCursor[] cursors) throws IOException {
        for (ColumnCursor cursor : cursors) {
            cursor.advance();
        }
    }
}
