package dev.lakeferry.connector.delta;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.connector.delta.log.TableLocation;
import dev.lakeferry.io.storage.ObjectStore;
import java.util.regex.Pattern;

/**
 * Checks that a new table has its own directory, because VACUUM deletes every file below it that the log does not list.
 */
final class TableLocationValidator {
    /** Matches the files that a terminated or concurrent worker may have written. */
    private static final Pattern LAKEFERRY_FILE =
            Pattern.compile("(_lakeferry|_delta_log)/.*|([^/]*=[^/]*/)*part-[0-9a-f-]{36}\\.snappy\\.parquet");

    private TableLocationValidator() {}

    static void requireUnusedLocation(TableLocation location) {
        String prefix = location.prefix();
        location.store()
                .list(prefix, Integer.MAX_VALUE)
                .forEachRemaining(page -> page.stream()
                        .map(file -> file.path().substring(prefix.length()))
                        .filter(path -> !LAKEFERRY_FILE.matcher(path).matches())
                        .findAny()
                        .ifPresent(path -> {
                            throw location.createFailure(
                                    ErrorCode.DELTA_LOCATION_CONFLICT,
                                    "cannot be created, because VACUUM would delete %s, which is in its directory. Choose another basePath, or another name with 'as'"
                                            .formatted(path));
                        }));
        for (int end = 0; end < prefix.length(); end = prefix.indexOf('/', end) + 1) {
            if (hasLog(location.store(), prefix.substring(0, end))) {
                throw location.createFailure(
                        ErrorCode.DELTA_LOCATION_CONFLICT,
                        "cannot be created within the table %s%s, whose VACUUM would delete it. Choose another basePath or namespace"
                                .formatted(location.store().getRoot(), prefix.substring(0, end)));
            }
        }
    }

    private static boolean hasLog(ObjectStore store, String prefix) {
        try {
            return store.hasObjectWithPrefix(prefix + "_delta_log/");
        } catch (Failure.Misconfigured e) {
            // The credential is scoped to a subdirectory.
            return false;
        }
    }
}
