package dev.lakeferry.runtime.manifest;

import dev.lakeferry.common.error.Failure;
import java.nio.file.Path;

/** One resource, and the file that it came from. */
public record Manifest<T>(Path file, String kind, String namespace, String name, T spec) {
    static final Path NO_FILE = Path.of("");

    /** Returns a copy of {@code failure} whose message starts with the file, kind and name of this resource. */
    Failure addResourceContext(Failure.Misconfigured failure) {
        return new Failure.Misconfigured(
                failure.getErrorCode(),
                "%s%s '%s': %s".formatted(file.equals(NO_FILE) ? "" : file + ": ", kind, name, failure.getMessage()));
    }

    /** Omits the spec, whose first hash would add several milliseconds to each run. */
    @Override
    public int hashCode() {
        return name.hashCode();
    }

    <U> Manifest<U> withSpec(U newSpec) {
        return new Manifest<>(file, kind, namespace, name, newSpec);
    }
}
