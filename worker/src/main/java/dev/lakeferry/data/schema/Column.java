package dev.lakeferry.data.schema;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.vector.TokenVector;
import java.util.List;
import java.util.stream.Stream;

public record Column(String name, DataType type, TypeSource typeSource, List<Constraint> constraints) {
    /** The source of a column's type, which determines how strictly text is parsed into it. */
    public enum TypeSource {
        /** Declared in a manifest or a table definition: {@code 007} is parsed as the number 7. */
        DECLARED,
        /** Inferred by an earlier run: {@code 007} is rejected, because the column was not declared as numeric. */
        INFERRED,
        /**
         * Inferred by this run: only values that would infer the same type are accepted. On a source column, it marks
         * times with nanosecond precision.
         */
        PROVISIONAL,
        /** Not typed yet: the text or the JSON tokens of a file. */
        UNTYPED
    }

    /** Creates an untyped text column, which can be parsed as any type. */
    public static Column ofText(String name) {
        return new Column(name, DataType.Scalar.STRING, TypeSource.UNTYPED, List.of());
    }

    /** Returns a file's column of JSON values, in a {@link TokenVector}. */
    public static Column ofTokens(String name) {
        return new Column(name, DataType.Scalar.JSON, TypeSource.UNTYPED, List.of());
    }

    public static Column of(String name, DataType type) {
        return new Column(name, type, TypeSource.DECLARED, List.of());
    }

    public boolean isTyped() {
        return typeSource != TypeSource.UNTYPED;
    }

    public boolean holdsTokens() {
        return typeSource == TypeSource.UNTYPED && type == DataType.Scalar.JSON;
    }

    /** Returns a column of {@code newType} with the same name and type source, and no constraints. */
    public Column withType(DataType newType) {
        return new Column(name, newType, typeSource, List.of());
    }

    /** Adapts the column to a destination that supports only finite, fixed-scale decimals. */
    public Column withFiniteDecimals() {
        DataType storedType = type.withNumericsAsText();
        return (storedType.equals(type) ? this : withType(storedType))
                .withAddedConstraints(Constraint.createFiniteDecimalConstraints(storedType));
    }

    public Column withName(String newName) {
        return new Column(newName, type, typeSource, constraints);
    }

    public Column withTypeSource(TypeSource newTypeSource) {
        return new Column(name, type, newTypeSource, constraints);
    }

    public Column withAddedConstraints(List<Constraint> addedConstraints) {
        return new Column(
                name,
                type,
                typeSource,
                Stream.concat(constraints.stream(), addedConstraints.stream()).toList());
    }
}
