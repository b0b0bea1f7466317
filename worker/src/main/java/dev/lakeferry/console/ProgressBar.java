package dev.lakeferry.console;

import dev.lakeferry.console.log.CommandLog;
import dev.lakeferry.protocol.RunProgress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/**
 * Draws an indeterminate progress bar on the last line of a terminal. The
 * total is unknown, because files are listed during the run.
 */
public final class ProgressBar {
    private static final int WIDTH = 20;
    private static final String INDICATOR = "====";

    private final CommandLog log;
    private int frameIndex;

    public ProgressBar(CommandLog log) {
        this.log = log;
    }

    public void render(RunProgress progress) {
        int indicatorOffset = frameIndex++ % (WIDTH - INDICATOR.length() + 1);
        log.showStatusLine(String.format(
                Locale.ROOT,
                "[%-" + WIDTH + "s] %,d rows read, %,d committed",
                " ".repeat(indicatorOffset) + INDICATOR,
                progress.rowsRead(),
                progress.rowsWritten()));
    }

    public void erase() {
        log.eraseStatusLine();
    }

    /** Returns whether standard error is a terminal. Java's console API only checks standard input and output. */
    public static boolean isOnTerminal() {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString().matches("/dev/(pts/|tty).*");
        } catch (IOException e) {
            return false;
        }
    }
}
