package dev.lakeferry.testkit.cluster;

/** Keeps a Pod pending with this message in its status, because a dependency is missing or a feature is unsupported. */
final class CannotStartException extends RuntimeException {
    CannotStartException(String message) {
        super(message);
    }

    static CannotStartException unsupported(String feature) {
        return new CannotStartException("the pod runner does not support " + feature);
    }
}
