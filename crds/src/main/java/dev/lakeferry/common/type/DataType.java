package dev.lakeferry.common.type;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** The type of a column. {@code toString} returns the type name in manifest syntax. */
public sealed interface DataType {
    /** The maximum nesting depth of types and values. */
    int MAX_DEPTH = 200;

    static DataType parse(String name) {
        return new DataTypeParser(name, DataTypeParser.Scope.DECLARED).parse();
    }

    /** Parses a stored type name. Unlike {@link #parse}, it accepts {@code numeric}, which cannot be declared. */
    static DataType parseStored(String name) {
        return new DataTypeParser(name, DataTypeParser.Scope.STORED).parse();
    }

    /** Returns this type with {@code mapper} applied to every non-nested type in it, at any depth. */
    default DataType mapScalars(UnaryOperator<DataType> mapper) {
        return switch (this) {
            case ListOf list -> new ListOf(list.element.mapScalars(mapper));
            case MapOf map -> new MapOf(map.key.mapScalars(mapper), map.value.mapScalars(mapper));
            case Struct struct ->
                new Struct(struct.fields.stream()
                        .map(field -> new Field(field.name, field.type.mapScalars(mapper)))
                        .toList());
            default -> mapper.apply(this);
        };
    }

    /**
     * Replaces {@code numeric} with {@code string}, the only lossless type for it in a destination without {@code
     * numeric}.
     */
    default DataType withNumericsAsText() {
        return mapScalars(type -> type instanceof Numeric ? Scalar.STRING : type);
    }

    enum Scalar implements DataType {
        BOOLEAN,
        INT32,
        INT64,
        FLOAT32,
        FLOAT64,
        STRING,
        BINARY,
        DATE,
        TIME,
        TIMESTAMP,
        TIMESTAMPTZ,
        UUID,
        JSON;

        public boolean isTemporal() {
            return this == DATE || this == TIME || this == TIMESTAMP || this == TIMESTAMPTZ;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    record Decimal(int precision, int scale) implements DataType {
        /** The maximum precision that can be declared or inferred. Every destination supports it. */
        public static final int MAX_PRECISION = 38;

        @Override
        public String toString() {
            return "decimal(" + precision + "," + scale + ")";
        }
    }

    /**
     * An exact number with a separate scale for each value. It cannot be declared, but it can occur in tables and
     * files.
     */
    record Numeric() implements DataType {
        @Override
        public String toString() {
            return "numeric";
        }
    }

    sealed interface Nested extends DataType {}

    /** A type whose values are sequences of elements. */
    sealed interface Repeated extends Nested {
        DataType element();
    }

    record ListOf(DataType element) implements Repeated {
        @Override
        public String toString() {
            return "list<" + element + ">";
        }
    }

    /** A map, whose keys are unique and never NULL. */
    record MapOf(DataType key, DataType value) implements Repeated {
        @Override
        public Struct element() {
            return new Struct(List.of(new Field("key", key), new Field("value", value)));
        }

        @Override
        public String toString() {
            return "map<" + key + "," + value + ">";
        }
    }

    record Struct(List<Field> fields) implements Nested {
        /** Returns the index of the field {@code name}, or else of the first case-insensitive match, or else -1. */
        public int indexOf(String name) {
            int caseInsensitiveIndex = -1;
            for (int i = 0; i < fields.size(); i++) {
                if (fields.get(i).name.equals(name)) {
                    return i;
                }
                caseInsensitiveIndex =
                        caseInsensitiveIndex < 0 && fields.get(i).name.equalsIgnoreCase(name)
                                ? i
                                : caseInsensitiveIndex;
            }
            return caseInsensitiveIndex;
        }

        @Override
        public String toString() {
            return fields.stream().map(Field::toString).collect(joining(",", "struct<", ">"));
        }
    }

    record Field(String name, DataType type) {
        @Override
        public String toString() {
            return (name.matches("[^\\s,:<>\"]+") ? name : '"' + name.replace("\"", "\"\"") + '"') + ":" + type;
        }
    }
}
