package dev.lakeferry.common.auth;

final class Hosts {
    private Hosts() {}

    /** Returns whether {@code host} is a loopback name or address. Performs no DNS lookup. */
    static boolean isLoopback(String host) {
        return host.matches("(?i)localhost|::1|\\[::1]|127(\\.\\d{1,3}){3}");
    }
}
