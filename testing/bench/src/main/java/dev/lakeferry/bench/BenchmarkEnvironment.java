package dev.lakeferry.bench;

import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.apache.commons.io.FileUtils;

/** The servers, the PostgreSQL database and the directory that the benchmarks use, and the command line options. */
record BenchmarkEnvironment(
        Postgres postgres, String database, Azurite azurite, TestDirectory directory, BenchmarkOptions options) {
    interface BenchmarkCase {
        void run(BenchmarkComparison comparison, FormatFiles files, String size)
                throws IOException, InterruptedException, SQLException;
    }

    /** Runs {@code benchmarkCase} for each selected shape and size. */
    TextTable runComparison(BenchmarkCase benchmarkCase) throws IOException, InterruptedException, SQLException {
        return runComparison(options.shapes, options.sizes, benchmarkCase);
    }

    TextTable runComparison(List<TableGenerator> generators, List<Long> sizes, BenchmarkCase benchmarkCase)
            throws IOException, InterruptedException, SQLException {
        BenchmarkComparison comparison = new BenchmarkComparison(options.repetitionCount);
        for (long megabytes : sizes) {
            for (TableGenerator generator : generators) {
                System.err.printf("timing %s, %d MB%n", generator, megabytes);
                benchmarkCase.run(comparison, SampleFiles.getOrGenerate(generator, megabytes), megabytes + " MB");
            }
        }
        return comparison.getResults();
    }

    Measurement measure(Command command) throws IOException, InterruptedException {
        return Measurement.measure(command.withWorkingDirectory(directory.path()), directory.resolve("log"));
    }

    /**
     * Returns a runner that deletes {@code output}, runs {@code command} and checksums the files that match {@code
     * glob}.
     */
    BenchmarkComparison.Runner createFileRunner(Command command, TableGenerator generator, String output, String glob) {
        return () -> {
            FileUtils.deleteQuietly(directory.resolve(output).toFile());
            return new BenchmarkComparison.TimedRun(
                    measure(command), () -> RowChecksum.compute(generator, "'" + directory.resolve(glob) + "'"));
        };
    }
}
