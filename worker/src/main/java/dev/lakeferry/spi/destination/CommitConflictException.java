package dev.lakeferry.spi.destination;

import dev.lakeferry.common.error.ConcurrentChangeException;

/** A concurrent writer changed the table state on which a transaction was planned. Nothing was committed. */
public final class CommitConflictException extends ConcurrentChangeException {
    public CommitConflictException(String message) {
        super(message);
    }
}
