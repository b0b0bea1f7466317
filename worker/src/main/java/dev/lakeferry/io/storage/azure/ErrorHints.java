package dev.lakeferry.io.storage.azure;

import dev.lakeferry.common.auth.AzureAuth;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.Optional;

/** Suggests a fix for an error response, based on the authentication method and the service. */
record ErrorHints(AzureAuth auth, Service service, InstantSource clock) {
    enum Service {
        BLOB,
        DATA_LAKE
    }

    private static final String FIREWALL_HINT =
            "that the account's firewall and private endpoints allow this IP address";
    private static final String BLOB_ENDPOINT_HINT =
            "To use the Blob endpoint alone, set spec.azure.hierarchicalNamespace to false";

    /** Returns the failure for a response that is not retried. Its message is {@code prefix} and the likely fix. */
    Failure createFailure(String prefix, ErrorResponse errorResponse) {
        return switch (errorResponse.code()) {
            case "ContainerBeingDeleted", "FilesystemBeingDeleted" ->
                new Failure.Transient(
                        ErrorCode.CONTAINER_BEING_DELETED,
                        prefix
                                + "The container is being deleted, which takes at least 30 seconds. Run again when its name can be reused");
            case "BlobImmutableDueToPolicy", "ContainerImmutabilityPolicyLocked" ->
                new Failure.Misconfigured(
                        ErrorCode.BLOB_IMMUTABLE,
                        prefix
                                + "An immutability policy protects the blob until its retention period ends. Use a container without such a policy");
            case "BlobImmutableDueToLegalHold", "ContainerHasLegalHold" ->
                new Failure.Misconfigured(
                        ErrorCode.BLOB_IMMUTABLE,
                        prefix + "A legal hold protects the blob. Clear the hold, or use a container without one");
            case "LeaseIdMissing", "LeaseAlreadyPresent" ->
                new Failure.Misconfigured(
                        ErrorCode.BLOB_LEASED,
                        prefix + "Another client holds a lease on the blob. Release or break the lease");
            case "InvalidHeaderValue",
                    "UnsupportedHeader",
                    "MissingRequiredHeader",
                    "InvalidQueryParameterValue",
                    "UnsupportedQueryParameter",
                    "FeatureVersionMismatch" ->
                new Failure.Misconfigured(
                        ErrorCode.STORAGE_REQUEST_UNSUPPORTED,
                        prefix
                                + "The service does not accept a header or a parameter of the request, most likely the API version in x-ms-version. "
                                + "Upgrade the emulator or gateway (Azurite also has --skipApiVersionCheck), and check that no proxy changes headers"
                                + (service == Service.DATA_LAKE ? ". " + BLOB_ENDPOINT_HINT : ""));
            default -> new Failure.Misconfigured(getErrorCode(errorResponse), prefix + suggestFix(errorResponse));
        };
    }

    private static ErrorCode getErrorCode(ErrorResponse errorResponse) {
        if (errorResponse.hasCode("ContainerNotFound", "FilesystemNotFound", "WorkspaceNotFound")) {
            return ErrorCode.PATH_NOT_FOUND;
        }
        return errorResponse.status() == 401 || errorResponse.status() == 403
                ? ErrorCode.STORAGE_ACCESS_DENIED
                : ErrorCode.INVALID_CONFIGURATION;
    }

    private String suggestFix(ErrorResponse errorResponse) {
        return switch (errorResponse.code()) {
            case "ContainerNotFound", "FilesystemNotFound", "WorkspaceNotFound" ->
                "Create the container, or correct the first segment of files.path";
            case "BlobArchived" -> "Rehydrate the blob from the archive tier, or exclude it with files.exclude";
            case "BlobBeingRehydrated" -> "Run again when the blob has left the archive tier, which can take 15 hours";
            case "ContainerDisabled" -> "An administrator has disabled the container";
            case "InvalidResourceName", "OutOfRangeInput" ->
                "Check the names of the container and the blob. A container name is 3 to 63 lower-case letters, digits and hyphens";
            case "AccountIsDisabled" -> "The account, or its subscription, is disabled";
            case "AccountRequiresHttps" -> "The account accepts only HTTPS; correct the endpoint";
            case "KeyBasedAuthenticationNotPermitted" ->
                "The account allows no key, and no SAS token signed with one. Use a service principal or a workload identity";
            case "AuthorizationSourceIPMismatch" ->
                "The SAS token is for other IP addresses. Issue one that allows this client's IP address";
            case "AuthorizationProtocolMismatch" -> "The SAS token is for HTTPS only; correct the endpoint";
            default ->
                errorResponse.status() == 401 || errorResponse.status() == 403
                        ? getAccessDeniedHint(errorResponse)
                        : service == Service.DATA_LAKE
                                ? BLOB_ENDPOINT_HINT
                                : errorResponse.status() == 409 || errorResponse.status() == 412
                                        ? "The state of the blob or its container does not allow this operation. Look up the code in Azure's Blob Storage error codes"
                                        : "Check the Connection's account name and endpoint";
        };
    }

    String getNoResponseHint() {
        return service == Service.DATA_LAKE
                ? "A private network needs a route to the dfs host as well. " + BLOB_ENDPOINT_HINT
                : "Check the account name, the endpoint and the network";
    }

    private String getAccessDeniedHint(ErrorResponse errorResponse) {
        return switch (auth) {
            case AzureAuth.AccountKey _ -> "Check the account key in the Secret, and " + FIREWALL_HINT;
            case AzureAuth.SasToken token ->
                checkValidityPeriod(token, clock).orElseGet(() -> getAccessDeniedHint(token, errorResponse));
            case AzureAuth.Entra _ when errorResponse.hasCode("AuthorizationFailure") -> "Check " + FIREWALL_HINT;
            case AzureAuth.Entra _
            when errorResponse.status() == 401 || errorResponse.hasCode("AuthenticationFailed") ->
                "The token was not accepted. Check that the identity is in the same tenant as the account";
            case AzureAuth.Entra _ ->
                "Give the identity the role Storage Blob Data Reader on the container (Storage Blob Data Contributor to write), "
                        + "or access through ACLs. Owner and Contributor do not include it, and a new role can take 10 minutes to work";
        };
    }

    private static String getAccessDeniedHint(AzureAuth.SasToken token, ErrorResponse errorResponse) {
        String permissions = token.findParameter("sp").orElse("rl");
        if (!permissions.contains("r")
                || (!permissions.contains("l") && !errorResponse.hasCode("AuthenticationFailed"))) {
            return "The SAS token has the permissions '%s'. Issue one with read (r) and, for wildcards, list (l)"
                    .formatted(permissions);
        }
        String writeHint = permissions.contains("w") && permissions.contains("d")
                ? ""
                : ". To write, it also needs create (c), write (w) and delete (d)";
        return errorResponse.hasCode("AuthorizationResourceTypeMismatch", "AuthorizationServiceMismatch")
                ? "Issue a SAS token for the Blob service, with the resource types Container and Object"
                : "Check that the SAS token is complete, that it covers this container and directory, and "
                        + FIREWALL_HINT + writeHint;
    }

    /** The service gives the same code for a token that has expired as for one with a wrong signature. */
    static Optional<String> checkValidityPeriod(AzureAuth.SasToken token, InstantSource clock) {
        Instant now = clock.instant();
        return parseTimeParameter(token, "se")
                .filter(now::isAfter)
                .or(() -> parseTimeParameter(token, "ske").filter(now::isAfter))
                .map("The SAS token expired at %s. Put a new one in the Secret"::formatted)
                .or(() -> parseTimeParameter(token, "st")
                        .filter(now::isBefore)
                        .map("The SAS token is not valid before %s"::formatted));
    }

    private static Optional<Instant> parseTimeParameter(AzureAuth.SasToken token, String parameterName) {
        try {
            return token.findParameter(parameterName)
                    .map(text -> text.contains("T")
                            ? OffsetDateTime.parse(text).toInstant()
                            : LocalDate.parse(text).atStartOfDay(ZoneOffset.UTC).toInstant());
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }
}
