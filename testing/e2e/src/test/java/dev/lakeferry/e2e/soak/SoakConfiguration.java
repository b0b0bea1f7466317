package dev.lakeferry.e2e.soak;

import java.util.List;
import java.util.stream.Stream;

/** A combination of source type, destination type and sync mode. */
record SoakConfiguration(SourceType source, DestinationType destination, String mode) {
    enum SourceType {
        BLOBS,
        LOCAL,
        POSTGRES,
        DUCKDB,
        DELTA
    }

    enum DestinationType {
        POSTGRES,
        DUCKDB,
        DELTA,
        BLOBS,
        DATA_LAKE,
        LOCAL
    }

    /**
     * Returns all supported combinations. A files destination does not support Merge, and a Delta source has no cursor
     * for Append.
     */
    static List<SoakConfiguration> listAll() {
        return Stream.of(SourceType.values())
                .flatMap(source -> Stream.of(DestinationType.values())
                        .flatMap(destination -> Stream.of("Append", "Replace", "Merge")
                                .map(mode -> new SoakConfiguration(source, destination, mode))))
                .filter(configuration -> !(configuration.writesFiles() && configuration.isMerge())
                        && !(configuration.source == SourceType.DELTA && configuration.mode.equals("Append")))
                .toList();
    }

    boolean isMerge() {
        return mode.equals("Merge");
    }

    boolean readsFiles() {
        return source == SourceType.BLOBS || source == SourceType.LOCAL;
    }

    boolean writesFiles() {
        return destination == DestinationType.BLOBS
                || destination == DestinationType.DATA_LAKE
                || destination == DestinationType.LOCAL;
    }

    boolean usesStorage() {
        return source == SourceType.BLOBS
                || source == SourceType.DELTA
                || destination == DestinationType.DELTA
                || destination == DestinationType.BLOBS
                || destination == DestinationType.DATA_LAKE;
    }

    @Override
    public String toString() {
        return source + "-" + destination + "-" + mode;
    }
}
