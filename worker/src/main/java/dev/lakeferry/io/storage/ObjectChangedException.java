package dev.lakeferry.io.storage;

import dev.lakeferry.common.error.ConcurrentChangeException;

/** The object was replaced or deleted after it was listed. */
public final class ObjectChangedException extends ConcurrentChangeException {
    public ObjectChangedException(StoredObject object) {
        super(object.path());
    }
}
