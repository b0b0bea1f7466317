package dev.lakeferry.io.retry;

import static java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME;

import dev.lakeferry.common.error.Futures;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Request timeout and exponential backoff.
 *
 * @param timeout the maximum wait for a connection, a response, or the next bytes of a response
 * @param initialBackoff the backoff before the second attempt, which doubles for each later one
 * @param maxAttempts the maximum number of attempts, including the first
 */
public record RetryPolicy(Duration timeout, Duration initialBackoff, int maxAttempts) {
    /** Tolerates about one minute of throttling. */
    public static final RetryPolicy LOAD = new RetryPolicy(Duration.ofSeconds(30), Duration.ofMillis(200), 12);

    /** Fails quickly, for interactive checks. */
    public static final RetryPolicy CHECK = new RetryPolicy(Duration.ofSeconds(10), Duration.ofMillis(200), 4);

    private static final Duration MAX_BACKOFF = Duration.ofSeconds(10);
    private static final Duration MAX_RETRY_AFTER = Duration.ofMinutes(1);

    /**
     * Returns the delay that a {@code Retry-After} header requests, in seconds or as an HTTP date. The result is zero if the header is
     * absent or malformed.
     *
     * @param dateHeader the response's {@code Date}, to which a date is relative so that clock skew has no effect
     */
    public static Duration parseRetryAfter(@Nullable String retryAfterHeader, @Nullable String dateHeader) {
        if (retryAfterHeader != null && retryAfterHeader.matches("\\d{1,18}")) {
            return Duration.ofSeconds(Math.min(Long.parseLong(retryAfterHeader), MAX_RETRY_AFTER.toSeconds()));
        }
        if (retryAfterHeader == null || dateHeader == null) {
            return Duration.ZERO;
        }
        try {
            return Duration.between(
                    RFC_1123_DATE_TIME.parse(dateHeader, Instant::from),
                    RFC_1123_DATE_TIME.parse(retryAfterHeader, Instant::from));
        } catch (DateTimeParseException _) {
            return Duration.ZERO;
        }
    }

    /**
     * Sleeps after the failed attempt number {@code attempt}, honoring {@code retryAfter} up to one minute. Jitter spreads out
     * the retries of requests that were throttled together.
     */
    public void sleepBeforeRetry(int attempt, Duration retryAfter) {
        long backoff = Math.min(initialBackoff.toMillis() << (attempt - 1), MAX_BACKOFF.toMillis());
        long minDelayMillis = Math.max(backoff / 2, Math.min(retryAfter.toMillis(), MAX_RETRY_AFTER.toMillis()));
        try {
            Thread.sleep(minDelayMillis + ThreadLocalRandom.current().nextLong(backoff / 2 + 1));
        } catch (InterruptedException e) {
            throw Futures.createInterruptedFailure();
        }
    }
}
