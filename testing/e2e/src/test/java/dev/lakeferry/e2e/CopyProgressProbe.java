package dev.lakeferry.e2e;

import dev.lakeferry.testkit.Postgres;

final class CopyProgressProbe {
    private CopyProgressProbe() {}

    /** Returns whether a running COPY in {@code database} has processed more than 1,000 rows. */
    static boolean isCopyInProgress(Postgres postgres, String database) {
        return !postgres.query(
                        database,
                        "SELECT 1 FROM pg_stat_progress_copy WHERE datname = current_database() AND tuples_processed > 1000")
                .isEmpty();
    }
}
