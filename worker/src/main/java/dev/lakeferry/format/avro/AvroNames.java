package dev.lakeferry.format.avro;

import static java.util.Objects.requireNonNullElse;

import java.util.regex.Pattern;
import org.apache.avro.Schema;

/**
 * Escapes the characters that Avro does not allow in a field name as code points, and stores the original name in a
 * field property.
 */
final class AvroNames {
    private static final String ORIGINAL_NAME_PROPERTY = "lakeferry.name";
    private static final Pattern INVALID_CHARACTER = Pattern.compile("^\\d|[^A-Za-z0-9_]|_(?=x[0-9A-F]{2})");

    private AvroNames() {}

    static Schema.Field createField(String name, Schema type) {
        String escapedName = INVALID_CHARACTER
                .matcher(name)
                .replaceAll(match -> "_x%02X".formatted(match.group().codePointAt(0)));
        Schema.Field field = new Schema.Field(escapedName, type, null, Schema.Field.NULL_DEFAULT_VALUE);
        if (!escapedName.equals(name)) {
            field.addProp(ORIGINAL_NAME_PROPERTY, name);
        }
        return field;
    }

    static String getOriginalName(Schema.Field field) {
        return requireNonNullElse(field.getProp(ORIGINAL_NAME_PROPERTY), field.name());
    }
}
