package dev.lakeferry.connector.postgres;

import static dev.lakeferry.connector.jdbc.dialect.SqlSyntax.STANDARD;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.connector.jdbc.source.SourceDialect;
import dev.lakeferry.data.schema.Column;
import org.postgresql.core.Oid;

/**
 * Maps source column types to Lakeferry types. A type without a match is read as text, which PostgreSQL parses back to
 * the same value.
 */
final class PostgresTypes {
    /** The type of a result column. A domain is reported as its base type. */
    record ResultColumnType(int oid, boolean isArray, int precision, int scale, String name) {}

    private PostgresTypes() {}

    static SourceDialect.ProjectedColumn projectColumn(String name, String alias, ResultColumnType resultType) {
        DataType element = switch (resultType.oid) {
            case Oid.BOOL, Oid.BOOL_ARRAY -> Scalar.BOOLEAN;
            case Oid.INT2, Oid.INT2_ARRAY, Oid.INT4, Oid.INT4_ARRAY -> Scalar.INT32;
            case Oid.INT8, Oid.INT8_ARRAY, Oid.OID -> Scalar.INT64;
            case Oid.FLOAT4, Oid.FLOAT4_ARRAY -> Scalar.FLOAT32;
            case Oid.FLOAT8, Oid.FLOAT8_ARRAY -> Scalar.FLOAT64;
            case Oid.NUMERIC, Oid.NUMERIC_ARRAY -> toNumericType(resultType);
            case Oid.MONEY, Oid.MONEY_ARRAY -> new DataType.Numeric();
            case Oid.BYTEA, Oid.BYTEA_ARRAY -> Scalar.BINARY;
            case Oid.DATE, Oid.DATE_ARRAY -> Scalar.DATE;
            case Oid.TIME, Oid.TIME_ARRAY -> Scalar.TIME;
            case Oid.TIMESTAMP, Oid.TIMESTAMP_ARRAY -> Scalar.TIMESTAMP;
            case Oid.TIMESTAMPTZ, Oid.TIMESTAMPTZ_ARRAY -> Scalar.TIMESTAMPTZ;
            case Oid.UUID, Oid.UUID_ARRAY -> Scalar.UUID;
            case Oid.JSON, Oid.JSON_ARRAY, Oid.JSONB, Oid.JSONB_ARRAY -> Scalar.JSON;
            default -> Scalar.STRING;
        };
        return new SourceDialect.ProjectedColumn(
                Column.of(name, resultType.isArray ? new DataType.ListOf(element) : element),
                buildSelectExpression(alias, resultType, element),
                resultType.name);
    }

    private static DataType toNumericType(ResultColumnType resultType) {
        boolean fits = resultType.precision > 0
                && resultType.precision <= DataType.Decimal.MAX_PRECISION
                && resultType.scale >= 0
                && resultType.scale <= resultType.precision;
        return fits ? new DataType.Decimal(resultType.precision, resultType.scale) : new DataType.Numeric();
    }

    private static String buildSelectExpression(String alias, ResultColumnType resultType, DataType element) {
        String wireType = switch (element) {
            case DataType.Decimal _, DataType.Numeric _ -> "numeric";
            case Scalar.JSON -> "text";
            case Scalar.BINARY -> "bytea";
            default -> STANDARD.getTypeName(element);
        };
        return switch (resultType.oid) {
            // A cast would drop the padding of a char(n).
            case Oid.BPCHAR, Oid.BPCHAR_ARRAY -> alias;
            // A cast would change no byte, but make the server project each row.
            case Oid.NUMERIC, Oid.VARCHAR -> alias;
            // A cast would add a mask to an address.
            default ->
                switch (resultType.name) {
                    case "inet" -> "abbrev(%s)".formatted(alias);
                    case "_inet" -> "%s::text::text[]".formatted(alias);
                    default -> "CAST(%s AS %s%s)".formatted(alias, wireType, resultType.isArray ? "[]" : "");
                };
        };
    }
}
