package dev.lakeferry.bench;

import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.ProcessMemory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The wall-clock time and peak memory of one process, from start to exit. */
record Measurement(double seconds, long peakMebibytes) {

    /** Runs {@code command}, and replaces {@code log} with its output. Throws if the exit status is not 0. */
    static Measurement measure(Command command, Path log) throws IOException, InterruptedException {
        Files.deleteIfExists(log);
        long start = System.nanoTime();
        Process process = command.start(log);
        long peak = 0;
        while (!process.waitFor(20, TimeUnit.MILLISECONDS)) {
            peak = Math.max(peak, readPeakKibibytes(process.toHandle()));
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        if (process.exitValue() != 0) {
            throw new IllegalStateException(command + " failed:\n" + Files.readString(log));
        }
        return new Measurement(seconds, peak / 1024);
    }

    static long readPeakKibibytes(ProcessHandle process) {
        return ProcessMemory.readKibibytes(process, "VmHWM");
    }

    /** Returns the median time, and the highest peak. */
    static Measurement summarize(List<Measurement> runs) {
        double[] times =
                runs.stream().mapToDouble(Measurement::seconds).sorted().toArray();
        return new Measurement(
                (times[(times.length - 1) / 2] + times[times.length / 2]) / 2,
                runs.stream().mapToLong(Measurement::peakMebibytes).max().orElseThrow());
    }
}
