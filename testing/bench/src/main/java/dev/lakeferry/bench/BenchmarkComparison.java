package dev.lakeferry.bench;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.testkit.ExecutableLocator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Compares Lakeferry with baseline tools on the same workload and collects the results in a table. */
final class BenchmarkComparison {
    /** The measurement of one run, and a supplier of its output checksum, which is null if the run reads other rows. */
    record TimedRun(Measurement measurement, @Nullable Result result) {}

    interface Result {
        Object read() throws IOException;
    }

    interface Runner {
        TimedRun run() throws IOException, InterruptedException;
    }

    /** A peer. Its {@code runner} is null if it is not installed. */
    record Baseline(String name, @Nullable Runner runner) {
        /** Returns a baseline that is reported as not run unless {@code program} is installed. */
        static Baseline ofOptionalProgram(String name, String program, Supplier<Runner> runner) {
            return new Baseline(name, ExecutableLocator.tryFind(program).isPresent() ? runner.get() : null);
        }
    }

    private final TextTable results = new TextTable();

    private final int repetitionCount;

    BenchmarkComparison(int repetitionCount) {
        this.repetitionCount = repetitionCount;
        results.add("work", "shape", "size", "peer", "peer time", "Lakeferry", "peer / Lakeferry", "peak memory");
    }

    /**
     * Interleaves the runners, so that a slow period of the machine affects all equally. Verifies in the first round
     * that their outputs are equal.
     */
    void run(String workload, Object dataset, String size, Runner lakeferryRunner, Baseline... baselines)
            throws IOException, InterruptedException {
        Map<Runner, List<Measurement>> measurements = new LinkedHashMap<>();
        for (Baseline baseline : baselines) {
            if (baseline.runner != null) {
                measurements.put(baseline.runner, new ArrayList<>());
            }
        }
        List<Measurement> lakeferryMeasurements = new ArrayList<>();
        measurements.put(lakeferryRunner, lakeferryMeasurements);
        Set<Object> outputs = new HashSet<>();
        for (int round = 0; round < repetitionCount; round++) {
            for (Map.Entry<Runner, List<Measurement>> entry : measurements.entrySet()) {
                TimedRun timedRun = entry.getKey().run();
                entry.getValue().add(timedRun.measurement);
                if (round == 0
                        && timedRun.result != null
                        && outputs.add(timedRun.result.read())
                        && outputs.size() > 1) {
                    throw new IllegalStateException(
                            "%s of %s gave different results: %s".formatted(workload, dataset, outputs));
                }
            }
        }
        Measurement lakeferrySummary = Measurement.summarize(lakeferryMeasurements);
        for (Baseline baseline : baselines) {
            String peerTime = "not run: not installed";
            String ratio = "";
            if (baseline.runner != null) {
                double seconds = Measurement.summarize(requireNonNull(measurements.get(baseline.runner)))
                        .seconds();
                peerTime = BenchmarkRunner.format("%.2f s", seconds);
                ratio = BenchmarkRunner.format("%.2f", seconds / lakeferrySummary.seconds());
            }
            results.endRow();
            results.add(
                    workload,
                    dataset,
                    size,
                    baseline.name,
                    peerTime,
                    BenchmarkRunner.format("%.2f s", lakeferrySummary.seconds()),
                    ratio,
                    lakeferrySummary.peakMebibytes() + " MiB");
        }
    }

    TextTable getResults() {
        return results;
    }
}
