package dev.lakeferry.protocol;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.api.connection.ConnectionSpec;
import dev.lakeferry.api.stream.StreamSpec;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.path.FileSelection;
import java.util.List;
import java.util.stream.Stream;

/**
 * The input of a Connection check. It contains no credentials.
 *
 * @param paths up to 10 {@code files.path} values of the Connection's Streams, used to test a credential that is scoped
 *     to part of an account. If it is empty, a local directory does not have to exist yet
 */
public record CheckPlan(String connection, ConnectionSpec spec, List<String> paths) {
    private static final int MAX_PATHS = 10;

    /**
     * Creates the plan from those {@code streams} that read files from {@code connection}. An invalid Stream is
     * skipped, because its own status reports the error.
     */
    public static CheckPlan of(String connection, ConnectionSpec spec, Stream<StreamSpec> streams) {
        List<String> paths = streams.filter(stream -> spec.storesFiles()
                        && stream.files() != null
                        && stream.connectionRef().name().equals(connection)
                        && isValid(stream, spec))
                .map(stream -> requireNonNull(stream.files()).path())
                .distinct()
                .sorted()
                .limit(MAX_PATHS)
                .toList();
        return new CheckPlan(connection, spec, paths);
    }

    private static boolean isValid(StreamSpec stream, ConnectionSpec spec) {
        try {
            stream.parseSelection(spec);
            return true;
        } catch (Failure.Misconfigured e) {
            return false;
        }
    }

    public List<FileSelection> parseSelections() {
        return paths.stream()
                .map(path -> FileSelection.forConnection(spec, path))
                .toList();
    }
}
