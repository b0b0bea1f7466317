package dev.lakeferry.console.log;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.common.auth.Redactor;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.KeyValuePair;
import org.slf4j.event.Level;

/**
 * Writes the log events of one command to its standard error, redacted. It is thread-safe.
 *
 * <p>An open log receives the events of the thread that opened it, and of the threads which that thread starts. Tests
 * can therefore run several commands in one JVM. Events of other threads go to the log that was opened last.
 */
public final class CommandLog implements AutoCloseable {
    private static final String ERASE_LINE = "\r\033[K";
    private static final InheritableThreadLocal<@Nullable CommandLog> THREAD_LOG = new InheritableThreadLocal<>();
    private static final AtomicReference<@Nullable CommandLog> LAST_OPENED = new AtomicReference<>();

    private final PrintWriter err;
    private final Redactor redactor;
    private final LogFormat format;
    private final boolean verbose;
    private boolean isStatusLineVisible;

    private CommandLog(PrintWriter err, Redactor redactor, LogFormat format, boolean verbose) {
        this.err = err;
        this.redactor = redactor;
        this.format = format;
        this.verbose = verbose;
    }

    /**
     * Opens the log of the command on this thread, which must also close it.
     *
     * @param err a writer that does not redact, because redaction of encoded JSON could make it invalid
     * @param verbose whether debug events and the events of libraries are written
     */
    public static CommandLog open(PrintWriter err, Redactor redactor, LogFormat format, boolean verbose) {
        CommandLog log = new CommandLog(err, redactor, format, verbose);
        THREAD_LOG.set(log);
        LAST_OPENED.set(log);
        return log;
    }

    /** Returns the log of the running command. */
    public static CommandLog getCurrent() {
        return requireNonNull(findCurrent(), "no command is running");
    }

    /** Returns the log that receives the events of this thread, or null if no command is running. */
    static @Nullable CommandLog findCurrent() {
        CommandLog log = THREAD_LOG.get();
        return log == null ? LAST_OPENED.get() : log;
    }

    boolean isVerbose() {
        return verbose;
    }

    void write(Level level, String logger, String message, List<KeyValuePair> pairs, @Nullable Throwable cause) {
        Map<String, String> fields = new LinkedHashMap<>();
        pairs.forEach(pair -> fields.put(pair.key, redactor.redact(String.valueOf(pair.value))));
        LogEvent event = new LogEvent(
                Instant.now(),
                level,
                logger,
                Thread.currentThread().getName(),
                redactor.redact(message),
                fields,
                cause == null ? null : redactor.redact(ExceptionUtils.getStackTrace(cause)));
        print(format.encode(event, verbose), false);
    }

    /**
     * Replaces the last line of the terminal with {@code text}, until the next event or {@link #eraseStatusLine}. A JSON
     * log has no status line.
     */
    public void showStatusLine(String text) {
        if (format == LogFormat.TEXT) {
            print(text, true);
        }
    }

    public void eraseStatusLine() {
        print("", false);
    }

    private synchronized void print(String text, boolean isStatusLine) {
        err.print(isStatusLineVisible || isStatusLine ? ERASE_LINE + text : text);
        err.flush();
        isStatusLineVisible = isStatusLine;
    }

    @Override
    public void close() {
        THREAD_LOG.remove();
        LAST_OPENED.compareAndSet(this, null);
    }
}
