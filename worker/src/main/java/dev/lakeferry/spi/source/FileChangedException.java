package dev.lakeferry.spi.source;

import dev.lakeferry.common.error.ConcurrentChangeException;

/** The listed version of a file can no longer be read. */
public final class FileChangedException extends ConcurrentChangeException {
    public FileChangedException(String file) {
        super(file + " changed while it was being read, and is deferred to the next run");
    }
}
