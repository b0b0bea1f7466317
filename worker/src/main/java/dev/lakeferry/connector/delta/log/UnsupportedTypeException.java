package dev.lakeferry.connector.delta.log;

/** A Delta table has a column whose type has no equivalent in Lakeferry. */
final class UnsupportedTypeException extends RuntimeException {
    UnsupportedTypeException(io.delta.kernel.types.DataType type) {
        super("it has a column of the type %s, which Lakeferry does not support".formatted(type));
    }
}
