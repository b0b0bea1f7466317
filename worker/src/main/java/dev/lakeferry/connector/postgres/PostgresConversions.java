package dev.lakeferry.connector.postgres;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.convert.TypeConversion;

/** SQL that converts stored values when the type of their column changes. The session's time zone is UTC. */
final class PostgresConversions {
    private PostgresConversions() {}

    static String convertValue(String value, DataType from, DataType to, String typeName) {
        if (to == Scalar.STRING) {
            return formatValue(value, from);
        }
        if (to == Scalar.BINARY) {
            return "convert_to(%s, 'UTF8')".formatted(value);
        }
        // A direct cast from a float to numeric keeps only 15 digits.
        boolean isViaText = TypeConversion.isNumber(from) && TypeConversion.between(from, to) == TypeConversion.CHECKED;
        return "CAST(%s AS %s)".formatted(isViaText ? "(%s)::text::numeric".formatted(value) : value, typeName);
    }

    /** JSON has ISO 8601 dates whatever the session's DateStyle is. */
    private static String formatValue(String value, DataType type) {
        String template = switch (type) {
            case Scalar.DATE, Scalar.TIMESTAMP -> "(to_json(%s) #>> '{}')";
            case Scalar.TIMESTAMPTZ -> "replace(to_json(%s) #>> '{}', '+00:00', 'Z')";
            case Scalar.FLOAT32, Scalar.FLOAT64 ->
                "CASE WHEN %1$s = 0 THEN (%1$s)::text || '.0'"
                        + " WHEN abs(%1$s) < 1e7 AND %1$s = trunc(%1$s) THEN (%1$s)::text::numeric::text || '.0'"
                        + " WHEN abs(%1$s) >= 1e-7 AND abs(%1$s) < 1e15 THEN (%1$s)::text::numeric::text ELSE (%1$s)::text END";
            case Scalar.BINARY -> "convert_from(%s, 'UTF8')";
            default -> "(%s)::text";
        };
        return template.formatted(value);
    }
}
