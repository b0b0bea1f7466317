package dev.lakeferry.common.error;

/**
 * Another process changed a file or a table that the run was using. The engine handles this exception, so the layers
 * below it must propagate it unchanged.
 */
public abstract class ConcurrentChangeException extends RuntimeException {
    protected ConcurrentChangeException(String message) {
        super(message);
    }
}
