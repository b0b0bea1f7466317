package dev.lakeferry.protocol;

import dev.lakeferry.common.Json;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * The end of a worker pod's log, in which standard output and standard error are interleaved.
 *
 * <p>The top-level keys of a JSON line determine its type. A progress line has the object {@code progress}, and a
 * report has {@code outcome} and the array {@code streams}. Every other line is skipped: log events, which have none of
 * these keys, text from the JVM or from a worker of release 0.1.0, and lines that were truncated.
 */
public record WorkerLog(String text) {
    /** Returns the last progress that the worker logged, or empty if there is none. */
    public Optional<RunProgress> findProgress() {
        return findLastLine(line -> line.path("progress").isObject(), RunProgress.LogLine.class)
                .map(RunProgress.LogLine::progress);
    }

    /** Returns the report of the run, or empty if the worker has not logged one. */
    public Optional<RunReport> findReport() {
        return findLastLine(line -> line.has("outcome") && line.path("streams").isArray(), RunReport.class);
    }

    private <T> Optional<T> findLastLine(Predicate<JsonNode> hasType, Class<T> type) {
        return text.lines().toList().reversed().stream()
                .filter(line ->
                        parseObject(line, JsonNode.class).filter(hasType).isPresent())
                .findFirst()
                .flatMap(line -> parseObject(line, type));
    }

    /** Returns the JSON object in a log line or a termination message, or empty if {@code text} is not a {@code type}. */
    public static <T> Optional<T> parseObject(String text, Class<T> type) {
        try {
            return text.startsWith("{") ? Optional.of(Json.read(text, type)) : Optional.empty();
        } catch (JacksonException e) {
            return Optional.empty();
        }
    }
}
