package dev.lakeferry.api.connection;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.lakeferry.api.ValidationErrors;
import dev.lakeferry.common.auth.Credentials;
import dev.lakeferry.common.auth.ResolvedConnection;
import dev.lakeferry.common.auth.UnityCatalogServer;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

public record UnityCatalogSpec(
        @Required @JsonPropertyDescription("The server, such as https://adb-1234.5.azuredatabricks.net.")
        String url,

        @JsonPropertyDescription("The default catalog for Syncs that do not set one.")
        @Size(min = 1, max = 255)
        @Nullable
        String catalog,

        @JsonPropertyDescription("The default schema for Syncs that do not set one.")
        @Size(min = 1, max = 255)
        @Nullable
        String schema)
        implements StoreSpec {

    @Override
    public ResolvedConnection resolve(Credentials credentials) {
        return UnityCatalogServer.resolve(this, credentials);
    }

    @Override
    public void validate(String field, ValidationErrors errors) {
        if (!url.matches("(?i)https?://(\\[::1]|[a-z0-9]([a-z0-9.-]*[a-z0-9])?)(:\\d{1,5})?(/[\\w.~/-]*)?")) {
            errors.add(field + ".url", "must be https://HOST, with no credential and no query");
        }
        errors.checkNotEmpty(field + ".catalog", catalog);
        errors.checkNotEmpty(field + ".schema", schema);
    }
}
