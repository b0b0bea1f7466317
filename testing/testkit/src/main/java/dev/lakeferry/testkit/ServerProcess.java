package dev.lakeferry.testkit;

import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;

/** A server process, which runs until it is closed. */
public final class ServerProcess implements AutoCloseable {
    /** The timeout is long because the Kubernetes binaries may run under emulation. */
    private static final Duration STARTUP_TIMEOUT = Duration.ofMinutes(3);

    private static final Duration STOP_GRACE_PERIOD = Duration.ofSeconds(3);

    private final Command command;
    private final Path log;
    private final Process process;

    public ServerProcess(Command command, Path log) {
        this.command = command;
        this.log = log;
        this.process = command.start(log);
    }

    public void awaitLog(String text) {
        awaitReady(() -> Command.readFile(log).contains(text));
    }

    /**
     * Waits until {@code ready} returns true, treating an exception as false. Throws with the server log if the process
     * exits or the startup timeout expires.
     */
    public void awaitReady(Callable<Boolean> ready) {
        try {
            await().atMost(STARTUP_TIMEOUT)
                    .dontCatchUncaughtExceptions()
                    .ignoreExceptions()
                    .failFast("it ended", () -> !process.isAlive())
                    .until(ready);
        } catch (RuntimeException e) {
            throw new IllegalStateException(command + " did not get ready:\n" + Command.readFile(log), e);
        }
    }

    @Override
    public void close() {
        ProcessTerminator.stop(process, STOP_GRACE_PERIOD);
    }
}
