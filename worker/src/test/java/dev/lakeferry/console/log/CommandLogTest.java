package dev.lakeferry.console.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.Json;
import dev.lakeferry.common.auth.Redactor;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

class CommandLogTest {
    private static final Logger LOG = LoggerFactory.getLogger(CommandLogTest.class);
    private static final Logger LIBRARY_LOG = LoggerFactory.getLogger("org.example.Library");

    /** JSON escapes the quote, so this value is found only if it is redacted before it is encoded. */
    private static final String SECRET = "Zq7\"MarkerZq7Marker";

    private static String captureLog(LogFormat format, boolean verbose, Runnable task) {
        StringWriter err = new StringWriter();
        Redactor redactor = new Redactor();
        redactor.registerSecret(SECRET);
        try (CommandLog _ = CommandLog.open(new PrintWriter(err), redactor, format, verbose)) {
            task.run();
        }
        return err.toString();
    }

    private static void logAtSeveralLevels() {
        LOG.debug("a");
        LOG.info("b");
        LOG.warn("c {}", 1);
        LOG.error("d");
        LIBRARY_LOG.debug("e");
        LIBRARY_LOG.error("f");
        LogRecord jdkRecord = new LogRecord(Level.WARNING, "g {0}");
        jdkRecord.setParameters(new Object[] {2});
        new JdkLoggingBridge.ForwardingHandler().publish(jdkRecord);
    }

    @Test
    void omitsDebugEventsAndLibrariesByDefault() {
        assertThat(captureLog(LogFormat.TEXT, false, CommandLogTest::logAtSeveralLevels))
                .isEqualTo("b\nwarning: c 1\nerror: d\n");
    }

    @Test
    void addsTimestampsDebugEventsAndLibrariesIfVerbose() {
        assertThat(captureLog(LogFormat.TEXT, true, CommandLogTest::logAtSeveralLevels)
                        .lines())
                .allMatch(line -> line.matches("\\d{4}-\\d\\d-\\d\\dT[\\d:]{8}\\.\\d{3}Z \\[.+] \\S+ - .+"))
                .map(line -> line.split(" - ", 2)[1])
                .containsExactly("debug: a", "b", "warning: c 1", "error: d", "error: f", "warning: g 2");
    }

    @Test
    void writesEventWithStackTraceAsOneJsonLine() {
        String log = captureLog(
                LogFormat.JSON,
                false,
                () -> LOG.atError()
                        .addKeyValue("errorCode", "CORRUPT_FILE")
                        .setCause(new IOException("truncated"))
                        .log("first\n{}", "second"));

        assertThat(log).hasLineCount(1);
        JsonNode event = Json.read(log, JsonNode.class);
        assertThat(Instant.parse(event.path("timestamp").asString()))
                .isAfter(Instant.now().minusSeconds(600));
        assertThat(event.path("level").asString()).isEqualTo("ERROR");
        assertThat(event.path("message").asString()).isEqualTo("first\nsecond");
        assertThat(event.at("/fields/errorCode").asString()).isEqualTo("CORRUPT_FILE");
        assertThat(event.path("stackTrace").asString()).startsWith("java.io.IOException: truncated");
    }

    @ParameterizedTest
    @EnumSource
    void redactsMessagesFieldsAndCauses(LogFormat format) {
        String log = captureLog(
                format,
                true,
                () -> LIBRARY_LOG
                        .atWarn()
                        .addKeyValue("key", SECRET)
                        .setCause(new IllegalStateException(
                                "outer", new IOException("a.csv?sig=Zq7MarkerOther " + SECRET)))
                        .log("the key is {}", SECRET));

        assertThat(log).contains("the key is ***", "Caused by").doesNotContain("Marker");
    }

    @Test
    void separatesEventsOfConcurrentCommands() {
        String outerLog = captureLog(LogFormat.TEXT, false, () -> {
            CompletableFuture<Void> innerOpened = new CompletableFuture<>();
            CompletableFuture<Void> outerLogged = new CompletableFuture<>();
            CompletableFuture<String> innerLog = CompletableFuture.supplyAsync(
                    () -> captureLog(LogFormat.TEXT, false, () -> {
                        innerOpened.complete(null);
                        outerLogged.join();
                        LOG.info("inner");
                    }),
                    Thread::startVirtualThread);
            innerOpened.join();
            CompletableFuture.runAsync(() -> LOG.info("outer"), Thread::startVirtualThread)
                    .join();
            outerLogged.complete(null);
            assertThat(innerLog.join()).isEqualTo("inner\n");
        });

        assertThat(outerLog).isEqualTo("outer\n");
    }
}
