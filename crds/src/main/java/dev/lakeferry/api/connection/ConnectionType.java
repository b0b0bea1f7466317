package dev.lakeferry.api.connection;

import static dev.lakeferry.api.connection.SecretKey.ACCOUNT_KEY;
import static dev.lakeferry.api.connection.SecretKey.CA_CERTIFICATE;
import static dev.lakeferry.api.connection.SecretKey.CLIENT_ID;
import static dev.lakeferry.api.connection.SecretKey.CLIENT_SECRET;
import static dev.lakeferry.api.connection.SecretKey.CONNECTION_STRING;
import static dev.lakeferry.api.connection.SecretKey.PASSWORD;
import static dev.lakeferry.api.connection.SecretKey.SAS_TOKEN;
import static dev.lakeferry.api.connection.SecretKey.TENANT_ID;
import static dev.lakeferry.api.connection.SecretKey.TOKEN;
import static dev.lakeferry.api.connection.SecretKey.URI;
import static dev.lakeferry.api.connection.SecretKey.USERNAME;

import dev.lakeferry.common.Messages;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;

/**
 * The kinds of store that a Connection can describe, with the properties that validation and the operator need. The
 * worker has a {@code ConnectorFactory} for each.
 */
public enum ConnectionType {
    AZURE(
            "azure",
            "Azure Storage",
            Category.FILE_STORE,
            "",
            Set.of(
                    CONNECTION_STRING,
                    ACCOUNT_KEY,
                    SAS_TOKEN,
                    TENANT_ID,
                    CLIENT_ID,
                    CLIENT_SECRET,
                    URI,
                    CA_CERTIFICATE)),
    POSTGRES(
            "postgres",
            "PostgreSQL",
            Category.DATABASE,
            "public",
            Set.of(TENANT_ID, CLIENT_ID, CLIENT_SECRET, USERNAME, PASSWORD, CA_CERTIFICATE, URI)),
    DUCKDB("duckdb", "DuckDB", Category.DATABASE, "main", Set.of(), Trait.EMBEDDED, Trait.CASE_INSENSITIVE_NAMES),
    LOCAL("local", "local directory", Category.FILE_STORE, "", Set.of()),
    UNITY_CATALOG("unityCatalog", "Unity Catalog", Category.CATALOG, "", Set.of(TOKEN, CA_CERTIFICATE));

    public enum Category {
        FILE_STORE,
        DATABASE,
        CATALOG
    }

    public enum Trait {
        /**
         * The database is a file that a writer opens exclusively. A Sync can neither write it in parallel nor also read
         * it, and a check needs write access to its volume.
         */
        EMBEDDED,
        /** Schema and table names that differ only in case denote the same object. */
        CASE_INSENSITIVE_NAMES
    }

    private final String fieldName;
    private final String displayName;
    private final Category category;
    private final String defaultSchema;

    @SuppressWarnings("ImmutableEnumChecker") // Set.of returns an immutable set.
    private final Set<SecretKey> secretKeys;

    @SuppressWarnings("ImmutableEnumChecker") // Set.of returns an immutable set.
    private final Set<Trait> traits;

    ConnectionType(
            String fieldName,
            String displayName,
            Category category,
            String defaultSchema,
            Set<SecretKey> secretKeys,
            Trait... traits) {
        this.fieldName = fieldName;
        this.displayName = displayName;
        this.category = category;
        this.defaultSchema = defaultSchema;
        this.secretKeys = secretKeys;
        this.traits = Set.of(traits);
    }

    /** Returns the name of this type's field in {@link ConnectionSpec}. */
    public String getFieldName() {
        return fieldName;
    }

    public String getDisplayName() {
        return displayName;
    }

    public Category getCategory() {
        return category;
    }

    /** Returns the schema of a table whose name has none, or an empty string if this type is not a database. */
    public String getDefaultSchema() {
        return defaultSchema;
    }

    /** Returns the keys that this type reads from a Secret, in the order of their declaration. */
    public Set<SecretKey> getSecretKeys() {
        return new TreeSet<>(secretKeys);
    }

    public boolean hasTrait(Trait trait) {
        return traits.contains(trait);
    }

    /** Lists the types of {@code category} for a message, such as {@code an azure or local}. */
    public static String describeTypes(Category category) {
        String names = Messages.joinAlternatives(Arrays.stream(values())
                .filter(type -> type.category == category)
                .map(ConnectionType::getFieldName)
                .toList());
        return (names.matches("[aeio].*") ? "an " : "a ") + names;
    }
}
