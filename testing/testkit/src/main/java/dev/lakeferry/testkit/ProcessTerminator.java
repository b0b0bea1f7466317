package dev.lakeferry.testkit;

import java.time.Duration;
import java.util.List;

/** Terminates processes. A forced termination also kills all descendants. */
public final class ProcessTerminator {
    private ProcessTerminator() {}

    /** Sends SIGTERM, then SIGKILL after the grace period. Returns once the process has ended. */
    public static void stop(Process process, Duration gracePeriod) {
        process.destroy();
        awaitOrKill(process, gracePeriod);
    }

    /**
     * Returns whether the process exited within {@code timeout}, and kills it otherwise. An interrupt counts as a
     * timeout.
     */
    static boolean awaitOrKill(Process process, Duration timeout) {
        try {
            if (process.waitFor(timeout)) {
                return true;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        kill(process);
        return false;
    }

    /** Sends SIGKILL to the process and its children, unless it has ended. Returns once it has. */
    public static void kill(Process process) {
        if (!process.isAlive()) {
            return;
        }
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }
}
