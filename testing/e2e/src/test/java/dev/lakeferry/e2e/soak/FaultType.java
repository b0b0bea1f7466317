package dev.lakeferry.e2e.soak;

/** A fault injected into a run, in addition to the faults injected into one in eight storage requests. */
enum FaultType {
    KILL,
    TERMINATE,
    SUSPEND_WITH_CONCURRENT_WORKER,
    LOSE_DATABASE_COMMIT,
    RESTART_DATABASE,
    /** Simulated with a file size limit on the worker process. */
    FILL_DISK,
    CHANGE_FILE;

    boolean appliesTo(SoakConfiguration configuration) {
        return switch (this) {
            case LOSE_DATABASE_COMMIT -> configuration.destination() == SoakConfiguration.DestinationType.POSTGRES;
            case RESTART_DATABASE ->
                configuration.destination() == SoakConfiguration.DestinationType.POSTGRES
                        || configuration.source() == SoakConfiguration.SourceType.POSTGRES;

            case CHANGE_FILE -> configuration.readsFiles();
            case KILL, TERMINATE, SUSPEND_WITH_CONCURRENT_WORKER, FILL_DISK -> true;
        };
    }
}
