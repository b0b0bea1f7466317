package dev.lakeferry.format.parquet;

import dev.lakeferry.common.Json;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.parse.LocaleHints;
import dev.lakeferry.data.parse.ParseResult;
import dev.lakeferry.data.parse.ValueFormat;
import dev.lakeferry.data.parse.ValueParser;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.LongVector;
import dev.lakeferry.data.vector.UuidVector;
import dev.lakeferry.data.vector.Vector;
import dev.lakeferry.format.typed.FieldDecoder;
import dev.lakeferry.format.typed.RecordAssembler;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.schema.MessageType;

/**
 * Spark cannot open a file with Parquet's {@code UUID} or {@code TIME}, so Lakeferry writes those types as strings. The
 * footer then has one entry for each such leaf column: its key has the column's path, and its value is the type.
 */
public final class StringEncodedTypes {
    static final String KEY_PREFIX = "lakeferry.type:";

    private static final List<Scalar> TYPES = List.of(Scalar.UUID, Scalar.TIME);

    private StringEncodedTypes() {}

    /** Returns {@code type} with {@code string} in place of each {@code uuid} and {@code time}, at any depth. */
    public static DataType toStoredType(DataType type) {
        return type.mapScalars(
                scalar -> scalar instanceof Scalar plain && TYPES.contains(plain) ? Scalar.STRING : scalar);
    }

    public static String createFooterKey(List<String> path) {
        return KEY_PREFIX + Json.write(path);
    }

    /** Returns the types that {@code footerEntries} name, by the index of their leaf column in {@code schema}. */
    static Map<Integer, Scalar> findTypes(MessageType schema, Map<String, String> footerEntries) {
        Map<Integer, Scalar> types = new HashMap<>();
        List<String[]> paths = footerEntries.isEmpty() ? List.of() : schema.getPaths();
        for (int index = 0; index < paths.size(); index++) {
            String typeName = footerEntries.get(createFooterKey(List.of(paths.get(index))));
            for (Scalar type : TYPES) {
                if (type.toString().equals(typeName)) {
                    types.put(index, type);
                }
            }
        }
        return types;
    }

    /** Returns a field that parses each value of {@code strings} as {@code type}. An invalid value is a bad record. */
    static FieldDecoder createField(Scalar type, FieldDecoder strings, RecordAssembler records) {
        BytesVector text = new BytesVector(1);
        Vector parsed = Vector.of(type, 1);
        ValueParser parser = ValueParser.create(parsed, Column.of("", type), ValueFormat.DEFAULT, LocaleHints::new);
        return FieldDecoder.of(type, (into, row) -> {
            text.clear();
            strings.decoder().decode(text, 0);
            if (text.isBlank(0) || parser.parse(text, 0) != ParseResult.SUCCESS) {
                records.rejectRecord(
                        into, row, "has '%s', which is not a valid %s".formatted(text.getExcerpt(0), type));
            } else if (parsed instanceof UuidVector uuids) {
                ((UuidVector) into).set(row, uuids.getHighBits(0), uuids.getLowBits(0));
            } else {
                ((LongVector) into).set(row, ((LongVector) parsed).get(0));
            }
        });
    }
}
