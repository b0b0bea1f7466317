package dev.lakeferry.console.log;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/**
 * A log event whose text has been formatted and redacted.
 *
 * @param fields the key-value pairs of the event, such as {@code errorCode}
 */
record LogEvent(
        Instant timestamp,
        Level level,
        String logger,
        String thread,
        String message,
        Map<String, String> fields,
        @Nullable String stackTrace) {}
