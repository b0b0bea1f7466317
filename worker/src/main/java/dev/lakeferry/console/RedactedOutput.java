package dev.lakeferry.console;

import dev.lakeferry.common.Json;
import dev.lakeferry.common.auth.Redactor;
import java.io.PrintWriter;
import java.io.StringWriter;
import picocli.CommandLine.Model.CommandSpec;

/** Standard output or standard error of a command. Text is buffered until a flush, and then redacted as a whole. */
public final class RedactedOutput extends PrintWriter {
    private final PrintWriter target;
    private final Redactor redactor;

    public RedactedOutput(PrintWriter target, Redactor redactor) {
        super(
                new StringWriter() {
                    @Override
                    public void flush() {
                        StringBuffer buffer = getBuffer();
                        if (!buffer.isEmpty()) {
                            target.write(redactor.redact(buffer.toString()));
                            buffer.setLength(0);
                        }
                        target.flush();
                    }
                },
                /* autoFlush= */ true);
        this.target = target;
        this.redactor = redactor;
    }

    /** Returns the standard output of {@code command}, which must be an instance of this class. */
    public static RedactedOutput getStandardOutput(CommandSpec command) {
        return (RedactedOutput) command.commandLine().getOut();
    }

    /** Prints one line of JSON. Only its messages are redacted, so the line stays valid whatever the secrets are. */
    public void printReport(Object report) {
        PrintWriter unredacted = getUnredactedWriter();
        unredacted.println(Json.write(redactor.redactMessages(report)));
        unredacted.flush();
    }

    /** Returns the underlying writer, for data that must not change. */
    public PrintWriter getUnredactedWriter() {
        flush();
        return target;
    }
}
