package dev.lakeferry.connector.duckdb;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.convert.TypeConversion;

/** SQL that converts stored values when the type of their column changes. It does not depend on the session's time zone. */
final class DuckDbConversions {
    private DuckDbConversions() {}

    static String convertValue(String value, DataType from, DataType to) {
        if (to == Scalar.STRING) {
            return formatValue(value, from);
        }
        if (to == Scalar.BINARY) {
            return "encode(%s)".formatted(value);
        }
        if (to == Scalar.TIMESTAMPTZ && from != Scalar.STRING) {
            return "timezone('UTC', CAST(%s AS TIMESTAMP))".formatted(value);
        }
        // A direct cast between a float and a decimal is not correctly rounded.
        boolean isViaText = TypeConversion.isNumber(from) && TypeConversion.between(from, to) == TypeConversion.CHECKED;
        return "CAST(%s AS %s)".formatted(isViaText ? formatValue(value, from) : value, DuckDbTypes.getTypeName(to));
    }

    private static String formatValue(String value, DataType type) {
        String template = switch (type) {
            case Scalar.TIMESTAMP -> "replace(CAST(%s AS VARCHAR), ' ', 'T')";
            case Scalar.TIMESTAMPTZ ->
                "replace(CAST(timezone('UTC', %1$s) AS VARCHAR), ' ', 'T') || CASE WHEN isfinite(%1$s) THEN 'Z' ELSE '' END";
            case Scalar.FLOAT32, Scalar.FLOAT64 ->
                "CASE WHEN isnan(%1$s) THEN 'NaN' WHEN isinf(%1$s) THEN replace(CAST(%1$s AS VARCHAR), 'inf', 'Infinity')"
                        + " WHEN abs(%1$s) >= 1e-7 AND abs(%1$s) < 1e-4 THEN rtrim(CAST(CAST(CAST(%1$s AS VARCHAR) AS DECIMAL(38, 30)) AS VARCHAR), '0')"
                        + " WHEN abs(%1$s) >= 1e7 THEN regexp_replace(CAST(%1$s AS VARCHAR), '[.]0$', '') ELSE CAST(%1$s AS VARCHAR) END";
            case Scalar.BINARY -> "decode(%s)";
            default -> "CAST(%s AS VARCHAR)";
        };
        return template.formatted(value);
    }
}
