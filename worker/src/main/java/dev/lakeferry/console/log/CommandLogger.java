package dev.lakeferry.console.log;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Marker;
import org.slf4j.event.KeyValuePair;
import org.slf4j.event.Level;
import org.slf4j.event.LoggingEvent;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.spi.LoggingEventAware;

/**
 * Passes events to the current {@link CommandLog}.
 *
 * <p>Lakeferry's own loggers start at {@code INFO}, or at {@code DEBUG} if the log is verbose. The loggers of libraries
 * are off, or start at {@code INFO} if the log is verbose. Their debug events are never enabled, because those can
 * contain row values and request headers.
 */
final class CommandLogger extends LegacyAbstractLogger implements LoggingEventAware {
    private final boolean isLibrary;

    CommandLogger(String name) {
        this.name = name;
        isLibrary = !name.startsWith("dev.lakeferry.");
    }

    private boolean isEnabled(boolean requiresVerbose) {
        CommandLog log = CommandLog.findCurrent();
        return log != null && (!requiresVerbose || log.isVerbose());
    }

    @Override
    public boolean isTraceEnabled() {
        return false;
    }

    @Override
    public boolean isDebugEnabled() {
        return !isLibrary && isEnabled(true);
    }

    @Override
    public boolean isInfoEnabled() {
        return isEnabled(isLibrary);
    }

    @Override
    public boolean isWarnEnabled() {
        return isEnabled(isLibrary);
    }

    @Override
    public boolean isErrorEnabled() {
        return isEnabled(isLibrary);
    }

    @Override
    public void log(LoggingEvent event) {
        if (isEnabledForLevel(event.getLevel())) {
            write(
                    event.getLevel(),
                    event.getMessage(),
                    event.getArgumentArray(),
                    requireNonNullElse(event.getKeyValuePairs(), List.of()),
                    event.getThrowable());
        }
    }

    @Override
    protected void handleNormalizedLoggingCall(
            Level level,
            @Nullable Marker marker,
            @Nullable String pattern,
            Object @Nullable [] arguments,
            @Nullable Throwable cause) {
        write(level, pattern, arguments, List.of(), cause);
    }

    private void write(
            Level level,
            @Nullable String pattern,
            Object @Nullable [] arguments,
            List<KeyValuePair> pairs,
            @Nullable Throwable cause) {
        CommandLog log = CommandLog.findCurrent();
        if (log != null) {
            log.write(level, name, String.valueOf(MessageFormatter.basicArrayFormat(pattern, arguments)), pairs, cause);
        }
    }

    @Override
    protected @Nullable String getFullyQualifiedCallerName() {
        return null;
    }
}
