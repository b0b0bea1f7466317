package dev.lakeferry.common.auth;

/** A credential whose {@code toString} is masked, so that printing an enclosing object does not expose it. */
public record SecretValue(String reveal) {
    @Override
    public String toString() {
        return "***";
    }
}
