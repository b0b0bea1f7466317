package dev.lakeferry.io.storage.azure;

import com.azure.core.exception.HttpResponseException;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpResponse;
import dev.lakeferry.io.retry.RetryPolicy;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An error response of the Blob or Data Lake service. The message is omitted, because it can contain a signature. */
record ErrorResponse(int status, String code, Duration retryAfter) {
    private static final HttpHeaderName ERROR_CODE = HttpHeaderName.fromString("x-ms-error-code");
    private static final Pattern CODE_IN_BODY = Pattern.compile("(?:<Code>|\"code\": ?\")(\\w+)");

    static Optional<ErrorResponse> from(RuntimeException e) {
        if (!(e instanceof HttpResponseException responseException) || responseException.getResponse() == null) {
            return Optional.empty();
        }
        HttpResponse response = responseException.getResponse();
        Matcher bodyMatcher = CODE_IN_BODY.matcher(Objects.toString(e.getMessage()));
        String code =
                Objects.toString(response.getHeaderValue(ERROR_CODE), bodyMatcher.find() ? bodyMatcher.group(1) : "");
        Duration retryAfter = RetryPolicy.parseRetryAfter(
                response.getHeaderValue(HttpHeaderName.RETRY_AFTER), response.getHeaderValue(HttpHeaderName.DATE));
        return Optional.of(new ErrorResponse(response.getStatusCode(), code, retryAfter));
    }

    /** Returns whether a retry may succeed. A 2xx status occurs here if the response body could not be read. */
    boolean isRetryable() {
        return status < 300 || Set.of(408, 429, 500, 502, 503, 504).contains(status);
    }

    boolean hasCode(String... codes) {
        return Set.of(codes).contains(code);
    }

    @Override
    public String toString() {
        return (status + " " + code).strip();
    }
}
