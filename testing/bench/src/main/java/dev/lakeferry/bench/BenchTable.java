package dev.lakeferry.bench;

import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;

/** The PostgreSQL table {@code rows}, recreated for each load. */
record BenchTable(Postgres postgres, String database, TableGenerator generator, TestDirectory directory) {
    BenchmarkComparison.Runner createLoadRunner(Command command) {
        return () -> new BenchmarkComparison.TimedRun(measureLoad(command), this::computeChecksum);
    }

    Measurement measureLoad(Command command) throws IOException, InterruptedException {
        recreate();
        return Measurement.measure(command, directory.resolve("log"));
    }

    void recreate() {
        postgres.execute(
                database,
                "DROP TABLE IF EXISTS rows, _lakeferry_state, _lakeferry_files; CREATE TABLE rows (%s) WITH (autovacuum_enabled = false)"
                        .formatted(generator.getColumnDefinitions()));
        postgres.execute(database, "CHECKPOINT");
    }

    /** Returns the row count and an order-independent checksum of the rows. */
    Object computeChecksum() {
        return postgres.query(database, "SELECT count(*), sum(hashtextextended(rows::text, 0)) FROM rows");
    }

    Command createRunCommand(String source, String path) {
        return BenchmarkRunner.createRunCommand(
                directory,
                source + Manifests.formatPostgresConnection("target", postgres, database),
                "files: {path: %s}".formatted(path));
    }
}
