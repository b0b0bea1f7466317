package dev.lakeferry.operator.kubernetes;

/**
 * A resource that a spec references does not exist yet. Resources can be applied in any order, so the reconciler waits
 * for it.
 */
final class MissingReferenceException extends RuntimeException {
    MissingReferenceException(String message) {
        super(message);
    }
}
