package dev.lakeferry.connector.unitycatalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.common.Json;
import dev.lakeferry.common.auth.UnityCatalogServer;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.error.Futures;
import dev.lakeferry.connector.Connector;
import dev.lakeferry.io.http.HttpClientFactory;
import dev.lakeferry.io.retry.RetryPolicy;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A read-only client for a Unity Catalog server. It follows no redirects, so the token is sent to no other host. */
final class UnityCatalogClient implements Connector {
    private final UnityCatalogServer server;
    private final RetryPolicy retryPolicy;
    private final HttpClientFactory http;

    UnityCatalogClient(UnityCatalogServer server, RetryPolicy retryPolicy) {
        this.server = server;
        this.retryPolicy = retryPolicy;
        http = new HttpClientFactory(server.caCertificates(), retryPolicy.timeout());
    }

    void verifyAuthentication() {
        fetchJson("catalogs?max_results=1", "list the catalogs", "Check spec.unityCatalog.url");
    }

    /** Returns the storage URI of the external Delta table {@code fullName}. */
    @Override
    public String getTableLocation(String fullName) {
        JsonNode table = fetchJson(
                "tables/" + URLEncoder.encode(fullName, UTF_8).replace("+", "%20"),
                "look up " + fullName,
                "Check the names, and that the token's owner has USE CATALOG, USE SCHEMA and SELECT");
        String type = table.path("table_type").asString("");
        if (!type.equals("EXTERNAL")) {
            throw new Failure.Misconfigured(
                    ErrorCode.CATALOG_TABLE_UNSUPPORTED,
                    "%s is a %s table, whose files only Unity Catalog may write. Load into an external table"
                            .formatted(fullName, type));
        }
        String format = table.path("data_source_format").asString("");
        if (!format.equals("DELTA")) {
            throw new Failure.Misconfigured(
                    ErrorCode.CATALOG_TABLE_UNSUPPORTED,
                    "%s has the format %s, and is not a Delta table".formatted(fullName, format));
        }
        return table.path("storage_location").asString("");
    }

    private JsonNode fetchJson(String path, String operation, String hint) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(server.apiRoot().resolve(path)).timeout(retryPolicy.timeout());
        Optional.ofNullable(server.token())
                .ifPresent(token -> request.header("Authorization", "Bearer " + token.reveal()));
        http.addProxyAuthorization(server.apiRoot(), request::header);
        String errorPrefix = "cannot %s at %s: "
                .formatted(operation, http.describeRoute(server.apiRoot().resolve("/")));
        HttpResponse<String> response = sendWithRetries(request.build(), errorPrefix);
        try {
            if (response.statusCode() == 200) {
                return Json.read(response.body(), JsonNode.class);
            }
        } catch (JacksonException e) {
            throw new Failure.Misconfigured(
                    ErrorCode.CATALOG_REQUEST_FAILED,
                    errorPrefix + "the response is not JSON. Check spec.unityCatalog.url");
        }
        throw new Failure.Misconfigured(
                ErrorCode.CATALOG_REQUEST_FAILED,
                errorPrefix
                        + switch (response.statusCode()) {
                            case 401 -> "the token was rejected (401). Put a valid one in the Secret, as token";
                            case 403 -> "permission was denied (403). " + hint;
                            case 404 -> "it was not found (404). " + hint;
                            default ->
                                "the response status was %d. Check spec.unityCatalog.url"
                                        .formatted(response.statusCode());
                        });
    }

    private HttpResponse<String> sendWithRetries(HttpRequest request, String errorPrefix) {
        try (HttpClient client = http.createBuilder().build()) {
            for (int attempt = 1; ; attempt++) {
                String problem;
                Duration retryAfter = Duration.ZERO;
                try {
                    HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
                    http.checkProxyResponse(request.uri(), response.statusCode());
                    if (response.statusCode() != 429 && response.statusCode() < 500) {
                        return response;
                    }
                    problem = "the response status was " + response.statusCode();
                    retryAfter = RetryPolicy.parseRetryAfter(
                            response.headers().firstValue("Retry-After").orElse(null),
                            response.headers().firstValue("Date").orElse(null));
                } catch (IOException e) {
                    if (ExceptionUtils.indexOfType(e, CertificateException.class) >= 0) {
                        throw new Failure.Misconfigured(
                                ErrorCode.TLS_VERIFICATION_FAILED,
                                errorPrefix + "the certificate is not trusted, or is for another host. "
                                        + HttpClientFactory.UNTRUSTED_CERTIFICATE_HINT,
                                e);
                    }
                    problem = ExceptionUtils.getRootCauseMessage(e);
                }
                if (attempt == retryPolicy.maxAttempts()) {
                    throw new Failure.Transient(ErrorCode.SERVICE_UNAVAILABLE, errorPrefix + problem);
                }
                retryPolicy.sleepBeforeRetry(attempt, retryAfter);
            }
        } catch (InterruptedException e) {
            throw Futures.createInterruptedFailure();
        }
    }
}
