package dev.lakeferry.connector.delta.log;

import dev.lakeferry.connector.lakehouse.AddedDataFile;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The data files that a commit adds and removes.
 *
 * @param removed tests by its id whether a stored file is removed; empty if none is
 * @param isBlindAppend whether the commit does not depend on stored rows, so that it need not conflict with other
 *     writers
 */
public record FileChanges(
        Supplier<Stream<AddedDataFile>> added, Optional<Predicate<String>> removed, boolean isBlindAppend) {
    public static final FileChanges NONE = new FileChanges(Stream::empty, Optional.empty(), true);
}
