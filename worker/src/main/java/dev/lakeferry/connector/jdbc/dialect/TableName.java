package dev.lakeferry.connector.jdbc.dialect;

/** A schema-qualified table name. */
public record TableName(String schema, String name) {
    public TableName withName(String otherName) {
        return new TableName(schema, otherName);
    }

    @Override
    public String toString() {
        return schema + "." + name;
    }
}
