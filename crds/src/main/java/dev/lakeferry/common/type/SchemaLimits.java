package dev.lakeferry.common.type;

/** Limits that apply both to the columns that a Stream declares and to those that a reader finds. */
public final class SchemaLimits {
    public static final int MAX_COLUMNS = 10_000;

    private SchemaLimits() {}
}
