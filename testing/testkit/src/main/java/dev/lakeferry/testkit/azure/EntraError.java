package dev.lakeferry.testkit.azure;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The error responses of the Entra token endpoint. */
enum EntraError {
    UNAVAILABLE(503, "temporarily_unavailable", 90033, "A transient error has occurred. Please try again."),
    UNKNOWN_TENANT(
            400,
            "invalid_request",
            90002,
            "Tenant '%s' not found. Check to make sure you have the correct tenant ID and are signing into the correct cloud."),
    UNKNOWN_CLIENT(
            400,
            "unauthorized_client",
            700016,
            "Application with identifier '%s' was not found in the directory 'Lakeferry tests'. You may have sent your authentication request to the wrong tenant."),
    UNSUPPORTED_GRANT(400, "unsupported_grant_type", 70003, "The app requested an unsupported grant type '%s'."),
    UNKNOWN_SCOPE(
            400,
            "invalid_scope",
            70011,
            "The provided value for the input parameter 'scope' is not valid. The scope %s is not valid."),
    WRONG_SECRET(
            401,
            "invalid_client",
            7000215,
            "Invalid client secret provided. Ensure the secret being sent in the request is the client secret value, not the client secret ID, for a secret added to app '%s'."),
    EXPIRED_SECRET(
            401,
            "invalid_client",
            7000222,
            "The provided client secret keys for app '%s' are expired. Visit the Azure portal to create new keys for your app."),
    UNMATCHED_ASSERTION(
            401,
            "invalid_client",
            700213,
            "No matching federated identity record found for presented assertion subject '%s'. Check your federated identity credential Subject, Audience and Issuer against the presented assertion.");

    private final int status;
    private final String error;
    private final int errorCode;
    private final String messageTemplate;

    EntraError(int status, String error, int errorCode, String messageTemplate) {
        this.status = status;
        this.error = error;
        this.errorCode = errorCode;
        this.messageTemplate = messageTemplate;
    }

    RawHttpResponse toResponse(String subject) {
        String trace = UUID.randomUUID().toString();
        String correlation = UUID.randomUUID().toString();
        String time = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString().replace('T', ' ');
        String description = "AADSTS%d: %s Trace ID: %s Correlation ID: %s Timestamp: %s"
                .formatted(errorCode, messageTemplate.replace("%s", subject), trace, correlation, time);
        return RawHttpResponse.ofJson(
                status,
                Map.of(
                        "error", error,
                        "error_description", description,
                        "error_codes", List.of(errorCode),
                        "timestamp", time,
                        "trace_id", trace,
                        "correlation_id", correlation));
    }
}
