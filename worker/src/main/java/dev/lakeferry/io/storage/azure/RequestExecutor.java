package dev.lakeferry.io.storage.azure;

import dev.lakeferry.common.auth.AzureAccount;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.error.Futures;
import dev.lakeferry.io.http.HttpClientFactory;
import dev.lakeferry.io.retry.RetryPolicy;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpConnectTimeoutException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Executes requests against one service with retries, and translates errors to failures. It replaces the SDK's retry
 * policy, which ignores 408, 502, 504 and Retry-After, and does not retry a truncated listing.
 */
final class RequestExecutor {
    private static final Logger LOG = LoggerFactory.getLogger(RequestExecutor.class);

    /** A connection failure more often means a wrong host name than an overloaded service. */
    private static final int MAX_CONNECT_ATTEMPTS = 5;

    private final AzureAccount account;
    private final String route;
    private final RetryPolicy retryPolicy;
    private final ErrorHints errorHints;

    /** Creates an executor. {@code route} describes the endpoint of the service and its proxy, for error messages. */
    RequestExecutor(AzureAccount account, String route, RetryPolicy retryPolicy, ErrorHints errorHints) {
        this.account = account;
        this.route = route;
        this.retryPolicy = retryPolicy;
        this.errorHints = errorHints;
    }

    /**
     * Returns the result of a request that is safe to repeat.
     *
     * @param action completes "cannot ..."
     */
    <T> T execute(String action, Supplier<T> request) {
        return execute(action, request, _ -> Optional.empty());
    }

    /** Executes an idempotent request. {@code errorHandler} may map an error response to a result. */
    <T> T execute(String action, Supplier<T> request, Function<ErrorResponse, Optional<T>> errorHandler) {
        for (int attempt = 1; ; attempt++) {
            try {
                return request.get();
            } catch (RuntimeException e) {
                Failure failure = ExceptionUtils.throwableOfType(e, Failure.class);
                if (failure != null) {
                    throw failure;
                }
                Optional<ErrorResponse> errorResponse = ErrorResponse.from(e);
                Optional<T> result = errorResponse.flatMap(errorHandler);
                if (result.isPresent()) {
                    return result.get();
                }
                if (errorResponse.isPresent()) {
                    requireRetryable(action, errorResponse.get(), attempt);
                } else {
                    requireRetryable(action, e, attempt);
                }
                LOG.debug(
                        "{} ({}, attempt {}); retrying",
                        formatErrorPrefix(action),
                        errorResponse.isPresent()
                                ? errorResponse.get()
                                : ExceptionUtils.getRootCause(e).getClass().getSimpleName(),
                        attempt);
                retryPolicy.sleepBeforeRetry(
                        attempt, errorResponse.map(ErrorResponse::retryAfter).orElse(Duration.ZERO));
            }
        }
    }

    private void requireRetryable(String action, ErrorResponse errorResponse, int attempt) {
        if (!errorResponse.isRetryable()) {
            throw errorHints.createFailure(
                    "%s (%s). ".formatted(formatErrorPrefix(action), errorResponse), errorResponse);
        }
        if (attempt >= retryPolicy.maxAttempts()) {
            throw new Failure.Transient(
                    ErrorCode.SERVICE_UNAVAILABLE,
                    "%s (%s, after %d attempts). The service is busy or failing; run it again later"
                            .formatted(formatErrorPrefix(action), errorResponse, attempt));
        }
    }

    private void requireRetryable(String action, RuntimeException e, int attempt) {
        if (hasCause(e, InterruptedException.class)) {
            throw Futures.createInterruptedFailure();
        }
        if (hasCause(e, CertificateException.class)) {
            throw new Failure.Misconfigured(
                    ErrorCode.TLS_VERIFICATION_FAILED,
                    "%s: the certificate of %s is not trusted, or is for another host. %s"
                            .formatted(formatErrorPrefix(action), route, HttpClientFactory.UNTRUSTED_CERTIFICATE_HINT),
                    e);
        }
        if (!hasCause(e, IOException.class) && !hasCause(e, TimeoutException.class)) {
            throw e;
        }
        boolean unreachable = hasCause(e, ConnectException.class) || hasCause(e, HttpConnectTimeoutException.class);
        if (attempt >= Math.min(retryPolicy.maxAttempts(), unreachable ? MAX_CONNECT_ATTEMPTS : Integer.MAX_VALUE)) {
            throw new Failure.Transient(
                    ErrorCode.SERVICE_UNAVAILABLE,
                    "%s: no response from %s (%s). %s"
                            .formatted(
                                    formatErrorPrefix(action),
                                    route,
                                    ExceptionUtils.getRootCause(e).getClass().getSimpleName(),
                                    errorHints.getNoResponseHint()),
                    e);
        }
    }

    private String formatErrorPrefix(String action) {
        return "cannot %s in the Azure account '%s'".formatted(action, account.name());
    }

    private static boolean hasCause(Throwable e, Class<? extends Throwable> cause) {
        return ExceptionUtils.indexOfType(e, cause) >= 0;
    }
}
