package dev.lakeferry.connector.jdbc.dialect;

import dev.lakeferry.data.schema.Schema;
import java.util.Map;

/**
 * The rows in {@code stagingTable} that are to be written to {@code table}.
 *
 * @param schema the staged subset of the columns of {@code table}
 * @param casts the database type of each column whose values are staged in Lakeferry's type
 */
public record StagedRows(TableName table, TableName stagingTable, Schema schema, Map<String, String> casts) {}
