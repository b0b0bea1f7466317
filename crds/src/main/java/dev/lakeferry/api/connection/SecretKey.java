package dev.lakeferry.api.connection;

/** The keys that Lakeferry reads from a Secret. */
public enum SecretKey {
    CONNECTION_STRING("connection_string"),
    ACCOUNT_KEY("account_key"),
    SAS_TOKEN("sas_token"),
    TENANT_ID("tenant_id"),
    CLIENT_ID("client_id"),
    CLIENT_SECRET("client_secret"),
    USERNAME("username"),
    PASSWORD("password"),
    CA_CERTIFICATE("ca.crt"),
    TOKEN("token"),
    URI("uri");

    private final String key;

    SecretKey(String key) {
        this.key = key;
    }

    /** Returns whether {@code name} equals this key, ignoring case, hyphens and underscores. */
    public boolean matchesName(String name) {
        return removeSeparators(key).equalsIgnoreCase(removeSeparators(name));
    }

    private static String removeSeparators(String name) {
        return name.replace("-", "").replace("_", "");
    }

    @Override
    public String toString() {
        return key;
    }
}
