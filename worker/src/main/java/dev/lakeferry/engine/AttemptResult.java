package dev.lakeferry.engine;

import dev.lakeferry.common.error.SourceLocation;
import java.util.function.Supplier;

/** The outcome of one attempt to load a Stream, or of a part of it. An error that no further attempt can resolve is a {@link Failure}. */
public sealed interface AttemptResult {

    enum Completed implements AttemptResult {
        COMPLETED
    }

    /** The open transaction is rolled back, and {@link RetryLoop} starts another attempt. Earlier commits stay. */
    sealed interface Restart extends AttemptResult {}

    /** Another writer changed the destination or the source. */
    record Conflict(String reason) implements Restart {}

    /** The source has a column or a value that does not fit the inferred schema. */
    record SchemaMismatch(SourceLocation location, String problem) implements Restart {}

    /** The attempt has found out {@code hints} too late to apply them. */
    record MissingHints(RetryHints hints) implements Restart {}

    /** Runs {@code next} if this step has completed. */
    default AttemptResult andThen(Supplier<AttemptResult> next) {
        return this instanceof Completed ? next.get() : this;
    }
}
