package dev.lakeferry.spi.ledger;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * Identifies a source table or query. The last three components are null if the source has no such identifier.
 *
 * @param location the name that the source lists, which contains the address of the database
 * @param queryDigest null unless the source is a query
 * @param databaseId the system identifier and the object id of the database; standbys and restored clones share it
 * @param tableId the object id of the table in that database; null for a query, unless it selects one whole table
 * @param instanceId identifies the database in one running server, until that server restarts
 */
public record TableIdentity(
        @JsonProperty("location") String location,
        @JsonProperty("queryDigest") @Nullable String queryDigest,
        @JsonProperty("databaseId") @Nullable String databaseId,
        @JsonProperty("tableId") @Nullable String tableId,
        @JsonProperty("instanceId") @Nullable String instanceId) {
    /** Returns the identity of a source that has only a name. */
    public static TableIdentity ofLocation(String location) {
        return new TableIdentity(location, null, null, null, null);
    }

    public TableIdentity withInstanceId(@Nullable String otherId) {
        return new TableIdentity(location, queryDigest, databaseId, tableId, otherId);
    }

    public boolean hasSameInstance(TableIdentity other) {
        return instanceId != null && instanceId.equals(other.instanceId);
    }

    /** Returns whether both are known to be one table or query, in one database or in copies of it. */
    public boolean hasSameObject(TableIdentity other) {
        return hasSameDatabase(other)
                && ((tableId != null && tableId.equals(other.tableId))
                        || (queryDigest != null && queryDigest.equals(other.queryDigest)));
    }

    /** Returns whether both are known to be tables of one database, with different object ids. */
    public boolean hasDifferentTable(TableIdentity other) {
        return hasSameDatabase(other) && tableId != null && other.tableId != null && !tableId.equals(other.tableId);
    }

    private boolean hasSameDatabase(TableIdentity other) {
        return hasSameInstance(other) || (databaseId != null && databaseId.equals(other.databaseId));
    }

    /** Returns whether both databases have an identifier, and the identifiers differ. */
    public boolean hasDifferentDatabase(TableIdentity other) {
        return databaseId != null && other.databaseId != null && !databaseId.equals(other.databaseId);
    }
}
