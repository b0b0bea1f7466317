package dev.lakeferry.testkit;

import java.nio.file.Path;

/** Reads a Delta log with no Delta library. */
public final class DeltaLogs {
    private DeltaLogs() {}

    /**
     * Returns a DuckDB query whose column {@code file} lists the active data files of {@code table}. The log must
     * contain all commits.
     */
    public static String buildActiveFilesQuery(Path table) {
        return """
                WITH log AS (FROM read_json('%1$s/_delta_log/*.json', columns = {add: 'STRUCT(path VARCHAR)', remove: 'STRUCT(path VARCHAR)'}))
                SELECT '%1$s/' || path AS file FROM (SELECT add.path FROM log EXCEPT SELECT remove.path FROM log) WHERE path IS NOT NULL""".formatted(table);
    }
}
