package dev.lakeferry.common.net;

import java.math.BigInteger;
import java.net.InetAddress;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The hosts that are reached without a proxy. Matching performs no DNS lookup. */
record ProxyExclusions(List<String> entries) {
    /** Loopback, and the link-local range, which contains the instance metadata address 169.254.169.254. */
    private static final String BUILT_IN_ENTRIES = "localhost,127.0.0.0/8,::1,169.254.0.0/16";

    private static final Pattern SUBNET = Pattern.compile("(?<address>.+)/(?<prefixLength>\\d{1,3})");
    private static final Pattern HOST_AND_PORT = Pattern.compile("(?<host>[^:]+|\\[.+]):(?<port>\\d{1,5})");

    /** Parses the value of {@code NO_PROXY}, and adds the built-in entries. A malformed entry matches no host. */
    static ProxyExclusions parse(String noProxy) {
        return new ProxyExclusions(
                Stream.of((BUILT_IN_ENTRIES + "," + noProxy.toLowerCase(Locale.ROOT)).split("[,\\s]+"))
                        .toList());
    }

    boolean contains(String host, int port) {
        String normalizedHost = host.toLowerCase(Locale.ROOT).replaceFirst("\\.$", "");
        return entries.stream().anyMatch(entry -> matchesEntry(entry, normalizedHost, port));
    }

    private static boolean matchesEntry(String entry, String host, int port) {
        Matcher subnet = SUBNET.matcher(entry);
        if (subnet.matches()) {
            return isInSubnet(host, subnet.group("address"), Integer.parseInt(subnet.group("prefixLength")));
        }
        Matcher hostAndPort = HOST_AND_PORT.matcher(entry);
        if (hostAndPort.matches()) {
            return Integer.parseInt(hostAndPort.group("port")) == port && matchesHost(hostAndPort.group("host"), host);
        }
        return matchesHost(entry, host);
    }

    private static boolean matchesHost(String pattern, String host) {
        if (pattern.equals("*")) {
            return true;
        }
        Optional<InetAddress> address = parseAddress(host);
        if (address.isPresent()) {
            return address.equals(parseAddress(pattern));
        }
        String domain = pattern.replaceAll("^\\*?\\.|\\.$", "");
        return host.equals(domain) || host.endsWith("." + domain);
    }

    private static boolean isInSubnet(String host, String subnetAddress, int prefixLength) {
        byte[] address = parseAddress(host).map(InetAddress::getAddress).orElse(null);
        byte[] subnet = parseAddress(subnetAddress).map(InetAddress::getAddress).orElse(null);
        if (address == null || subnet == null || address.length != subnet.length) {
            return false;
        }
        BigInteger differingBits = new BigInteger(1, address).xor(new BigInteger(1, subnet));
        return differingBits.bitLength() <= address.length * Byte.SIZE - prefixLength;
    }

    private static Optional<InetAddress> parseAddress(String host) {
        try {
            return Optional.of(InetAddress.ofLiteral(host));
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }
}
