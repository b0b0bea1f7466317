package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.Json;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.protocol.RunReport;
import dev.lakeferry.protocol.StreamReport;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import tools.jackson.core.JacksonException;

/** Runs the command line in this JVM. */
public record CliResult(int status, String out, String err) {
    public static CliResult run(Object... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Lakeferry.execute(
                new PrintWriter(out),
                new PrintWriter(err),
                Arrays.stream(args).map(Object::toString).toArray(String[]::new));
        return new CliResult(status, out.toString(), err.toString());
    }

    public RunReport parseReport() {
        try {
            return Json.read(out, RunReport.class);
        } catch (JacksonException e) {
            throw new AssertionError(err, e);
        }
    }

    /** Asserts exit status 0 and returns the report of the first stream. */
    public StreamReport assertSucceeded() {
        assertThat(status).as(err).isZero();
        return parseReport().streams().getFirst();
    }

    /** Asserts the exit status, that an error has {@code expectedCode}, and that no stack trace was printed. */
    public CliResult assertFailed(int expectedStatus, ErrorCode expectedCode, String... messageParts) {
        assertThat(err).contains(" [" + expectedCode + "]");
        return assertFailed(expectedStatus, messageParts);
    }

    /** Accepts any error code except {@code INTERNAL_ERROR}, for cases whose code depends on a parameter or a connector. */
    public CliResult assertFailed(int expectedStatus, String... messageParts) {
        assertThat(err).containsPattern(" \\[[A-Z]+(_[A-Z]+)+]").doesNotContain("\tat ", "[INTERNAL_ERROR]");
        Arrays.stream(messageParts).forEach(part -> assertThat(err).contains(part));
        assertThat(status).as(err).isEqualTo(expectedStatus);
        return this;
    }
}
