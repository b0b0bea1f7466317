package dev.lakeferry.common.auth;

import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.api.connection.PostgresSpec.SslMode;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The components of a libpq connection URI, keyed by libpq parameter name. Error messages never quote a component. */
public final class PostgresUri {
    static final PostgresUri EMPTY = new PostgresUri(Map.of());

    // java.net.URI rejects host names with underscores, which libpq accepts.
    private static final Pattern SYNTAX = Pattern.compile("postgres(?:ql)?://"
            + "(?:(?<user>[^:@/]*)(?::(?<password>[^@/]*))?@)?"
            + "(?:(?<host>[\\w.-]+)|\\[(?<ipv6>[0-9A-Fa-f:.]+)])?(?::(?<port>\\d{1,5}))?"
            + "(?:/(?<dbname>[^?@]*))?(?:\\?(?<query>.*))?");
    private static final Set<String> SUPPORTED_PARAMETERS = Set.of("user", "password", "dbname", "sslmode");

    private static final String MALFORMED_MESSAGE =
            "the uri must look like postgresql://user:password@host:port/database, with special characters URL-encoded";

    private final Map<String, String> components;

    private PostgresUri(Map<String, String> components) {
        this.components = components;
    }

    public static PostgresUri parse(String text) {
        Matcher matcher = SYNTAX.matcher(text.strip());
        if (!matcher.matches()) {
            throw new Failure.Misconfigured(ErrorCode.INVALID_CONNECTION_URI, MALFORMED_MESSAGE);
        }
        Map<String, String> components = new HashMap<>();
        for (String name : List.of("user", "password", "host", "ipv6", "port", "dbname")) {
            String value = matcher.group(name);
            if (value != null && !value.isEmpty()) {
                components.put(name.equals("ipv6") ? "host" : name, QueryString.decode(value, MALFORMED_MESSAGE));
            }
        }
        for (QueryString.Parameter parameter :
                QueryString.parse(requireNonNullElse(matcher.group("query"), ""), MALFORMED_MESSAGE)) {
            if (!SUPPORTED_PARAMETERS.contains(parameter.name())) {
                throw new Failure.Misconfigured(
                        ErrorCode.INVALID_CONNECTION_URI,
                        "the uri can have no parameters but user, password, dbname and sslmode");
            }
            components.put(parameter.name(), parameter.value());
        }
        return new PostgresUri(components);
    }

    public Map<String, String> getComponents() {
        return Map.copyOf(components);
    }

    Optional<String> findComponent(String name) {
        return Optional.ofNullable(components.get(name));
    }

    Optional<SslMode> findSslMode() {
        return findComponent("sslmode")
                .map(name -> Arrays.stream(SslMode.values())
                        .filter(mode -> mode.toString().equals(name))
                        .findFirst()
                        .orElseThrow(() -> new Failure.Misconfigured(
                                ErrorCode.INVALID_CONNECTION_URI,
                                "the uri's sslmode must be one of " + List.of(SslMode.values()))));
    }
}
