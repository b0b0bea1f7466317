package dev.lakeferry.console.log;

import dev.lakeferry.common.Json;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The encoding of log events on standard error. */
public enum LogFormat {
    /** Lines for a person to read. They have a timestamp, a thread and a logger only if the log is verbose. */
    TEXT {
        @Override
        String encode(LogEvent event, boolean verbose) {
            String prefix = switch (event.level()) {
                case ERROR -> "error: ";
                case WARN -> "warning: ";
                case INFO -> "";
                case DEBUG, TRACE -> "debug: ";
            };
            String origin =
                    verbose ? "%s [%s] %s - ".formatted(formatTimestamp(event), event.thread(), event.logger()) : "";
            return origin + prefix + event.message() + "\n" + StringUtils.defaultString(event.stackTrace());
        }
    },

    /**
     * One JSON object per line. The top-level keys are fixed, so {@link dev.lakeferry.protocol.WorkerLog} cannot mistake
     * an event for a report.
     */
    JSON {
        @Override
        String encode(LogEvent event, boolean verbose) {
            ObjectNode line = JsonNodeFactory.instance.objectNode();
            line.put("timestamp", formatTimestamp(event));
            line.put("level", event.level().name());
            line.put("logger", event.logger());
            line.put("thread", event.thread());
            line.put("message", event.message());
            if (!event.fields().isEmpty()) {
                event.fields().forEach(line.putObject("fields")::put);
            }
            if (event.stackTrace() != null) {
                line.put("stackTrace", event.stackTrace());
            }
            return Json.write(line) + "\n";
        }
    };

    /** Returns the text of {@code event}, including the final line break. */
    abstract String encode(LogEvent event, boolean verbose);

    private static String formatTimestamp(LogEvent event) {
        return Timestamps.MILLISECONDS.format(event.timestamp());
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Defers the initialization of {@code java.time.format} until a timestamp is printed. */
    private static final class Timestamps {
        static final DateTimeFormatter MILLISECONDS =
                new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);
    }
}
