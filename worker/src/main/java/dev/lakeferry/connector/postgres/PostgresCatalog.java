package dev.lakeferry.connector.postgres;

import static dev.lakeferry.connector.jdbc.dialect.SqlSyntax.STANDARD;
import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.connector.jdbc.SqlDialect;
import dev.lakeferry.connector.jdbc.SqlExecutor;
import dev.lakeferry.connector.jdbc.dialect.TableName;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Constraint;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.ledger.StoredColumn;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a table's columns, with the constraints that their type modifiers imply. */
final class PostgresCatalog {
    private static final int NO_MODIFIER = -1;

    /** Lengths and precisions are stored with the size of a header added. */
    private static final int MODIFIER_OFFSET = 4;

    /**
     * Resolves a domain to its base type and an array to its element type. A composite type is "plain" if none of its
     * fields can round or truncate a value.
     */
    private static final String COLUMNS_QUERY = """
            SELECT c.oid, c.relkind, a.attname, a.attnum, format_type(a.atttypid, a.atttypmod) AS declared,
                CASE WHEN base.typtype = 'e' THEN 'text' ELSE base.typname END AS base,
                inner_most.modifier, inner_most.element, a.attnotnull OR inner_most.required AS required,
                CASE WHEN base.typtype = 'e' THEN ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = base.oid) END AS labels,
                NOT EXISTS (
                    SELECT FROM pg_attribute f JOIN pg_type ft ON ft.oid = f.atttypid WHERE f.attrelid = base.typrelid AND f.attnum > 0
                    AND (f.atttypmod <> -1 OR ft.typtype IN ('c', 'd') OR ft.typname IN ('money', 'char', 'name'))) AS plain,
                EXISTS (
                    SELECT FROM pg_type part WHERE part.typname ~ '^_?(date|timestamp|timestamptz|(date|ts|tstz)(multi)?range)$'
                    AND part.oid IN (SELECT base.oid UNION SELECT atttypid FROM pg_attribute WHERE attrelid = base.typrelid
                        UNION SELECT rngsubtype FROM pg_range WHERE rngtypid = base.oid)) AS dated,
                CASE WHEN a.attgenerated <> '' THEN 'COMPUTED'
                    WHEN a.attidentity <> '' OR pg_get_expr(d.adbin, c.oid) LIKE 'nextval(%' THEN 'SERIAL'
                    WHEN a.atthasdef OR own.typdefault IS NOT NULL THEN 'DEFAULT' END AS fill
            FROM pg_class c
            JOIN pg_namespace n ON n.oid = c.relnamespace
            LEFT JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
            LEFT JOIN pg_attrdef d ON d.adrelid = c.oid AND d.adnum = a.attnum
            LEFT JOIN pg_type own ON own.oid = a.atttypid
            LEFT JOIN LATERAL (
                WITH RECURSIVE layers (type, modifier, element, required, depth) AS (
                    SELECT a.atttypid, a.atttypmod, NULL::oid, false, 0
                    UNION ALL
                    SELECT CASE WHEN t.typtype = 'd' THEN t.typbasetype ELSE t.typelem END,
                        greatest(t.typtypmod, modifier), CASE WHEN t.typtype = 'd' THEN element ELSE t.typelem END,
                        required OR (t.typnotnull AND element IS NULL), depth + 1
                    FROM layers JOIN pg_type t ON t.oid = layers.type
                    WHERE t.typtype = 'd' OR (t.typcategory = 'A' AND element IS NULL))
                SELECT * FROM layers ORDER BY depth DESC LIMIT 1) AS inner_most ON true
            LEFT JOIN pg_type base ON base.oid = inner_most.type
            WHERE n.nspname = ? AND c.relname = ?
            ORDER BY a.attnum""";

    private static final String TEXT_OID = "25";

    /** A column, and the type that its text must be cast to, if Lakeferry cannot encode that one. */
    private record CatalogColumn(
            Column column,
            StoredColumn storedColumn,
            String storedType,
            @Nullable String cast,
            TableState.@Nullable ColumnDefault columnDefault) {}

    /** A table without columns has one row, with no column. */
    private record CatalogRow(String oid, Optional<CatalogColumn> column) {}

    private PostgresCatalog() {}

    static Optional<SqlDialect.TableMetadata> describeTable(SqlExecutor sql, TableName table, String identitySuffix)
            throws SQLException {
        List<CatalogRow> rows = sql.query(COLUMNS_QUERY, row -> readRow(table, row), table.schema(), table.name());
        if (rows.isEmpty()) {
            return Optional.empty();
        }
        SqlDialect.TableMetadata metadata = new SqlDialect.TableMetadata(
                rows.getFirst().oid + identitySuffix,
                new ArrayList<>(),
                new ArrayList<>(),
                new HashMap<>(),
                new HashMap<>(),
                new HashMap<>(),
                findPrimaryKey(sql, table));
        for (CatalogColumn stored :
                rows.stream().flatMap(row -> row.column.stream()).toList()) {
            String name = stored.column.name();
            metadata.columns().add(stored.column);
            metadata.storedColumns().add(stored.storedColumn);
            metadata.storedTypes().put(name, stored.storedType);
            if (stored.cast != null) {
                metadata.casts().put(name, stored.cast);
            }
            if (stored.columnDefault != null) {
                metadata.columnDefaults().put(name, stored.columnDefault);
            }
        }
        return Optional.of(metadata);
    }

    static List<String> findPrimaryKey(SqlExecutor sql, TableName table) throws SQLException {
        return sql.query("""
                SELECT a.attname FROM pg_constraint k JOIN pg_attribute a ON a.attrelid = k.conrelid AND a.attnum = ANY (k.conkey)
                WHERE k.conrelid = to_regclass(?) AND k.contype = 'p' ORDER BY a.attnum""", row -> row.getString(1), STANDARD.quoteTable(table));
    }

    private static CatalogRow readRow(TableName table, ResultSet row) throws SQLException {
        if (!Set.of("r", "p").contains(row.getString("relkind"))) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_CONFIGURATION,
                    "%s is not a table. Give the stream another name with 'as'".formatted(table));
        }
        return new CatalogRow(
                row.getString("oid"),
                row.getString("attname") == null ? Optional.empty() : Optional.of(readColumn(row)));
    }

    private static CatalogColumn readColumn(ResultSet row) throws SQLException {
        String baseTypeName = requireNonNullElse(row.getString("base"), "");
        String declaredTypeName = row.getString("declared");
        int modifier = row.getInt("modifier");
        DataType type = toDataType(baseTypeName, modifier);
        // A modifier, or money's fixed scale, would round what the text says.
        boolean viaText =
                type == null && modifier == NO_MODIFIER && !baseTypeName.equals("money") && row.getBoolean("plain");
        String storedType = viaText ? "text" : baseTypeName;
        Column column = Column.of(row.getString("attname"), requireNonNullElse(type, Scalar.STRING))
                .withAddedConstraints(
                        type == null && !viaText
                                ? List.of(new Constraint.UnsupportedType(declaredTypeName))
                                : viaText ? getTextConstraints(baseTypeName) : getConstraints(baseTypeName, modifier));
        if (viaText && row.getBoolean("dated")) {
            column = column.withAddedConstraints(List.of(new Constraint.YearFirstInText()));
        }
        Array labels = row.getArray("labels");
        if (labels != null) {
            column = column.withAddedConstraints(List.of(new Constraint.OneOf(Set.of((String[]) labels.getArray()))));
        }
        String element = row.getString("element");
        if (element != null) {
            storedType = CopyRowEncoder.formatArrayType(storedType, viaText ? TEXT_OID : element);
            column = Column.of(column.name(), new DataType.ListOf(column.type()))
                    .withAddedConstraints(column.constraints().stream()
                            .<Constraint>map(Constraint.OnElements::new)
                            .toList());
        }
        String columnDefault = row.getString("fill");
        return new CatalogColumn(
                column.withAddedConstraints(
                        row.getBoolean("required") ? List.of(Constraint.NotNull.OF_TABLE) : List.of()),
                StoredColumn.of(column, row.getString("attnum"), declaredTypeName),
                storedType,
                viaText ? declaredTypeName : null,
                columnDefault == null ? null : TableState.ColumnDefault.valueOf(columnDefault));
    }

    private static @Nullable DataType toDataType(String baseTypeName, int modifier) {
        return switch (baseTypeName) {
            case "bool" -> Scalar.BOOLEAN;
            case "int2", "int4" -> Scalar.INT32;
            case "int8" -> Scalar.INT64;
            case "float4" -> Scalar.FLOAT32;
            case "float8" -> Scalar.FLOAT64;
            case "numeric" -> toNumericType(modifier);
            case "text", "varchar", "bpchar", "citext" -> Scalar.STRING;
            case "date", "time", "timestamp", "timestamptz", "uuid", "json" -> DataType.parse(baseTypeName);
            case "jsonb" -> Scalar.JSON;
            case "bytea" -> Scalar.BINARY;
            default -> null;
        };
    }

    private static @Nullable DataType toNumericType(int modifier) {
        if (modifier == NO_MODIFIER) {
            return new DataType.Numeric();
        }
        int precision = (modifier - MODIFIER_OFFSET) >> 16;
        int scale = (modifier - MODIFIER_OFFSET) & 0xFFFF;
        // A negative scale rounds to tens or more, and shows here as a huge one.
        return scale <= precision ? new DataType.Decimal(precision, scale) : null;
    }

    /** Returns constraints against values that PostgreSQL would truncate without an error. */
    private static List<Constraint> getTextConstraints(String baseTypeName) {
        Constraint noNul = new Constraint.NoNul();
        return switch (baseTypeName) {
            case "char" -> List.of(noNul, new Constraint.MaxBytes(1));
            case "name" -> List.of(noNul, new Constraint.MaxBytes(PostgresDialect.MAX_NAME_BYTES));
            case "interval", "timetz", "tsrange", "tstzrange", "tsmultirange", "tstzmultirange" ->
                List.of(noNul, new Constraint.MicrosecondsInText());
            default -> List.of(noNul);
        };
    }

    private static List<Constraint> getConstraints(String baseTypeName, int modifier) {
        return switch (baseTypeName) {
            case "jsonb" -> List.of(new Constraint.NoNulInJson());
            case "int2" -> List.of(new Constraint.IntegerRange(Short.MIN_VALUE, Short.MAX_VALUE));
            case "text", "varchar", "bpchar", "citext" ->
                modifier == NO_MODIFIER
                        ? List.of(new Constraint.NoNul())
                        : List.of(new Constraint.NoNul(), new Constraint.MaxLength(modifier - MODIFIER_OFFSET));
            case "time", "timestamp", "timestamptz" ->
                modifier == NO_MODIFIER ? List.of() : List.of(Constraint.TimeResolution.ofDigits(modifier));
            default -> List.of();
        };
    }
}
