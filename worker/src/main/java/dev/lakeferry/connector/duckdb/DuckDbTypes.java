package dev.lakeferry.connector.duckdb;

import static dev.lakeferry.connector.jdbc.dialect.SqlSyntax.STANDARD;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Constraint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Maps between DuckDB type names and Lakeferry types. */
final class DuckDbTypes {
    private static final Pattern FIELD = Pattern.compile("(?s)(?:\"((?:[^\"]|\"\")*+)\"|(\\S+)) (.+)");

    private static final DataType WIDE_INTEGER = new DataType.Decimal(DataType.Decimal.MAX_PRECISION, 0);

    private DuckDbTypes() {}

    static String getTypeName(DataType type) {
        return switch (type) {
            case DataType.ListOf list -> getTypeName(list.element()) + "[]";
            case DataType.MapOf map -> "MAP(%s, %s)".formatted(getTypeName(map.key()), getTypeName(map.value()));
            case DataType.Struct struct ->
                struct.fields().stream()
                        .map(field -> STANDARD.quoteIdentifier(field.name()) + " " + getTypeName(field.type()))
                        .collect(joining(", ", "STRUCT(", ")"));
            case Scalar.BINARY -> "BLOB";
            default -> STANDARD.getTypeName(type);
        };
    }

    /** Returns whether DuckDB reads a {@link StagedFile} as this type without a cast. */
    static boolean isNative(String typeName) {
        if (typeName.endsWith("[]")) {
            return isNative(typeName.substring(0, typeName.length() - 2));
        }
        return parseMembers(typeName)
                .map(parts -> parts.stream().allMatch(part -> isNative(part.getValue())))
                .orElseGet(
                        () -> typeName.matches(
                                "BOOLEAN|INTEGER|BIGINT|FLOAT|DOUBLE|VARCHAR|BLOB|JSON|UUID|DATE|TIME|TIMESTAMP( WITH TIME ZONE)?|DECIMAL\\(.*\\)"));
    }

    static Column parseColumn(String name, String typeName) {
        if (typeName.endsWith("]")) {
            // For a fixed-size array, DuckDB's cast rejects a list of the wrong length.
            Column element = parseColumn(name, typeName.substring(0, typeName.lastIndexOf('[')));
            return createRepeatedColumn(new DataType.ListOf(element.type()), element);
        }
        Optional<List<Map.Entry<String, String>>> parts = parseMembers(typeName);
        if (parts.isEmpty()) {
            return parseScalarColumn(name, typeName);
        }
        List<Column> fields = parts.get().stream()
                .map(part -> parseColumn(part.getKey(), part.getValue()))
                .toList();
        Column struct = Column.of(
                        name,
                        new DataType.Struct(fields.stream()
                                .map(field -> new DataType.Field(field.name(), field.type()))
                                .toList()))
                .withAddedConstraints(IntStream.range(0, fields.size())
                        .boxed()
                        .flatMap(i -> fields.get(i).constraints().stream()
                                .<Constraint>map(constraint -> new Constraint.OnField(i, constraint)))
                        .toList());
        return typeName.startsWith("MAP(")
                ? createRepeatedColumn(
                        new DataType.MapOf(fields.get(0).type(), fields.get(1).type()), struct)
                : struct;
    }

    private static Column createRepeatedColumn(DataType type, Column element) {
        return Column.of(element.name(), type)
                .withAddedConstraints(element.constraints().stream()
                        .<Constraint>map(Constraint.OnElements::new)
                        .toList());
    }

    /** Returns the member names and types of a struct or map, or empty for any other type. */
    private static Optional<List<Map.Entry<String, String>>> parseMembers(String typeName) {
        if (!typeName.endsWith(")") || !(typeName.startsWith("STRUCT(") || typeName.startsWith("MAP("))) {
            return Optional.empty();
        }
        return Optional.of(splitTopLevel(typeName.substring(typeName.indexOf('(') + 1, typeName.length() - 1)).stream()
                .map(part -> {
                    Matcher field = FIELD.matcher(part);
                    return typeName.startsWith("MAP(") || !field.matches()
                            ? Map.entry("", part)
                            : Map.entry(
                                    field.group(1) != null ? field.group(1).replace("\"\"", "\"") : field.group(2),
                                    field.group(3));
                })
                .toList());
    }

    /** Splits {@code list} at the commas outside parentheses and quotes. */
    private static List<String> splitTopLevel(String list) {
        List<String> parts = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (int index = 0; index < list.length(); index++) {
            switch (list.charAt(index)) {
                case '"', '\'' -> index = Math.max(index, list.indexOf(list.charAt(index), index + 1));
                case '(' -> depth++;
                case ')' -> depth--;
                case ',' -> {
                    if (depth == 0) {
                        parts.add(list.substring(start, index).strip());
                        start = index + 1;
                    }
                }
                default -> {}
            }
        }
        parts.add(list.substring(start).strip());
        return parts;
    }

    private static Column parseScalarColumn(String name, String typeName) {
        BiFunction<DataType, List<Constraint>, Column> columnFactory =
                (type, constraints) -> new Column(name, type, Column.TypeSource.DECLARED, constraints);
        return switch (typeName.replaceFirst("(?s)^(DECIMAL|ENUM)\\(.*\\)$", "$1")) {
            case "BOOLEAN", "DATE", "TIME", "TIMESTAMP", "UUID", "DECIMAL" ->
                columnFactory.apply(
                        DataType.parse(typeName), Constraint.createFiniteDecimalConstraints(DataType.parse(typeName)));
            case "JSON" -> columnFactory.apply(Scalar.JSON, createJsonConstraints(Scalar.JSON));
            case "VARCHAR", "BIT" -> columnFactory.apply(Scalar.STRING, List.of());
            case "INTERVAL", "TIME WITH TIME ZONE" ->
                columnFactory.apply(Scalar.STRING, List.of(new Constraint.MicrosecondsInText()));
            case "ENUM" -> columnFactory.apply(Scalar.STRING, List.of(new Constraint.OneOf(parseEnumLabels(typeName))));
            case "BLOB" -> columnFactory.apply(Scalar.BINARY, List.of());
            case "INTEGER" -> columnFactory.apply(Scalar.INT32, List.of());
            case "BIGINT" -> columnFactory.apply(Scalar.INT64, List.of());
            case "FLOAT" -> columnFactory.apply(Scalar.FLOAT32, List.of());
            case "DOUBLE" -> columnFactory.apply(Scalar.FLOAT64, List.of());
            case "TIMESTAMP WITH TIME ZONE" -> columnFactory.apply(Scalar.TIMESTAMPTZ, List.of());
            case "TIMESTAMP_S" -> columnFactory.apply(Scalar.TIMESTAMP, List.of(Constraint.TimeResolution.ofDigits(0)));
            case "TIMESTAMP_MS" ->
                columnFactory.apply(Scalar.TIMESTAMP, List.of(Constraint.TimeResolution.ofDigits(3)));
            case "TIMESTAMP_NS" -> columnFactory.apply(Scalar.TIMESTAMP, List.of());
            case "TINYINT" ->
                columnFactory.apply(Scalar.INT32, List.of(new Constraint.IntegerRange(Byte.MIN_VALUE, Byte.MAX_VALUE)));
            case "SMALLINT" ->
                columnFactory.apply(
                        Scalar.INT32, List.of(new Constraint.IntegerRange(Short.MIN_VALUE, Short.MAX_VALUE)));
            case "UTINYINT" -> columnFactory.apply(WIDE_INTEGER, createUnsignedConstraints(8));
            case "USMALLINT" -> columnFactory.apply(WIDE_INTEGER, createUnsignedConstraints(16));
            case "UINTEGER" -> columnFactory.apply(WIDE_INTEGER, createUnsignedConstraints(32));
            case "UBIGINT" -> columnFactory.apply(WIDE_INTEGER, createUnsignedConstraints(64));
            case "UHUGEINT" -> columnFactory.apply(WIDE_INTEGER, createUnsignedConstraints(128));
            case "HUGEINT" -> columnFactory.apply(WIDE_INTEGER, List.of(new Constraint.Finite()));
            default -> columnFactory.apply(Scalar.STRING, List.of(new Constraint.UnsupportedType(typeName)));
        };
    }

    /** Returns the constraints on the JSON values in {@code type}, at any depth. */
    static List<Constraint> createJsonConstraints(DataType type) {
        return Constraint.applyToLeaves(type, Scalar.JSON::equals, new Constraint.PairedSurrogatesInJson());
    }

    private static List<Constraint> createUnsignedConstraints(int bits) {
        return List.of(new Constraint.Finite(), new Constraint.Unsigned(bits));
    }

    private static Set<String> parseEnumLabels(String typeName) {
        return splitTopLevel(typeName.substring("ENUM(".length(), typeName.length() - 1)).stream()
                .map(label -> label.substring(1, label.length() - 1).replace("''", "'"))
                .collect(toSet());
    }
}
