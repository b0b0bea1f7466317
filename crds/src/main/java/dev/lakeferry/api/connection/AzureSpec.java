package dev.lakeferry.api.connection;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.lakeferry.api.ValidationErrors;
import dev.lakeferry.common.auth.AzureAccount;
import dev.lakeferry.common.auth.Credentials;
import dev.lakeferry.common.auth.ResolvedConnection;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

@ValidationRule(
        value = "!(has(self.endpoint) && has(self.endpointSuffix))",
        message = AzureSpec.ENDPOINT_CONFLICT_MESSAGE)
@ValidationRule(
        value = "!(has(self.authorityHost) && has(self.clientId))",
        message = EntraSettings.IDENTITY_CONFLICT_MESSAGE)
public record AzureSpec(
        @JsonPropertyDescription(
                "The storage account, or onelake for Microsoft Fabric. Not needed if the Secret names it.")
        @Nullable
        String accountName,

        @JsonPropertyDescription(
                "A custom Blob or Data Lake endpoint that names the account in its first label or its last path segment, "
                        + "such as http://127.0.0.1:10000/devstoreaccount1.")
        @Nullable
        String endpoint,

        @JsonPropertyDescription("The cloud's storage domain. Default: core.windows.net.") @Nullable
        String endpointSuffix,

        @JsonPropertyDescription(
                "The authority host that authenticates a service principal. Default: the Microsoft Entra host of the endpoint's cloud.")
        @Nullable
        String authorityHost,

        @JsonPropertyDescription(
                "The client ID of the managed identity to use when there is no Secret. Default: the identity configured in the environment.")
        @Nullable
        String clientId,

        @JsonPropertyDescription("True lists files through the Data Lake endpoint, false through the Blob endpoint. "
                + "Default: detected from the account.")
        @Nullable
        Boolean hierarchicalNamespace)
        implements StoreSpec {
    static final String ENDPOINT_CONFLICT_MESSAGE = "set endpoint or endpointSuffix, not both";

    /**
     * Returns whether {@code accountName} or {@code endpoint} refers to Microsoft Fabric OneLake, where a container is
     * a workspace.
     */
    public boolean refersToOneLake() {
        return StorageEndpoints.ONELAKE.equals(accountName)
                || (endpoint != null && StorageEndpoints.fromAddress(endpoint).isOneLake());
    }

    public @Nullable String resolveAuthorityUrl() {
        return EntraSettings.toAuthorityUrl(authorityHost);
    }

    @Override
    public ResolvedConnection resolve(Credentials credentials) {
        return AzureAccount.resolve(this, credentials);
    }

    @Override
    public PathRoot resolvePathRoot() {
        return refersToOneLake() ? PathRoot.WORKSPACE : PathRoot.CONTAINER;
    }

    @Override
    public void validate(String field, ValidationErrors errors) {
        if (endpoint != null && endpointSuffix != null) {
            errors.add(field, ENDPOINT_CONFLICT_MESSAGE);
        }

        errors.checkSyntax(field + ".accountName", accountName, StorageEndpoints::checkAccountName);
        errors.checkSyntax(field + ".endpointSuffix", endpointSuffix, StorageEndpoints::checkSuffix);
        errors.checkSyntax(
                field + ".endpoint",
                endpoint,
                accountName == null
                        ? StorageEndpoints::parse
                        : url -> StorageEndpoints.forCustomEndpoint(accountName, url));
        EntraSettings.validate(field, authorityHost, clientId, errors);
    }
}
