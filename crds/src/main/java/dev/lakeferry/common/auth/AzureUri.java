package dev.lakeferry.common.auth;

import dev.lakeferry.api.connection.SecretKey;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An account and its credentials in the URI format of omniload and ingestr. Error messages never quote a value from the
 * URI.
 */
public record AzureUri(
        @Nullable String accountName, @Nullable String accountHost, Credentials credentials) {
    private static final Pattern SYNTAX =
            Pattern.compile("(?is)(?:az|adls|abfss)://(?<place>[^?]*)(?:\\?(?<query>.*))?");
    private static final String MALFORMED_MESSAGE =
            "the uri must look like az://?account_name=...&account_key=..., with each value URL-encoded";
    private static final List<String> SUPPORTED_PARAMETERS = List.of(
            "account_name",
            "account_host",
            "account_key",
            "sas_token",
            "connection_string",
            "tenant_id",
            "client_id",
            "client_secret");

    static AzureUri parse(String text) {
        Map<String, String> parameters = parseParameters(text, Set.of());
        Map<SecretKey, Credentials.Entry> entries = new EnumMap<>(SecretKey.class);
        for (SecretKey key : SecretKey.values()) {
            String value = parameters.get(key.toString());
            if (value != null) {
                entries.put(key, Credentials.Entry.of(key.toString(), value));
            }
        }
        return new AzureUri(parameters.get("account_name"), parameters.get("account_host"), new Credentials(entries));
    }

    /**
     * Returns the decoded query parameters of {@code text}. The names in {@code additionalNames} are accepted in addition to
     * the standard ones.
     */
    public static Map<String, String> parseParameters(String text, Set<String> additionalNames) {
        Matcher matcher = SYNTAX.matcher(text.strip());
        if (!matcher.matches()) {
            throw new Failure.Misconfigured(ErrorCode.INVALID_CONNECTION_URI, MALFORMED_MESSAGE);
        }
        if (!matcher.group("place").matches("/?")) {
            throw createInvalidUriFailure(
                    "takes no host or path: give the account as ?account_name=..., and the container in files.path");
        }
        Map<String, String> parameters = new HashMap<>();
        String query = matcher.group("query");
        for (QueryString.Parameter parameter : QueryString.parse(query == null ? "" : query, MALFORMED_MESSAGE)) {
            if (!SUPPORTED_PARAMETERS.contains(parameter.name()) && !additionalNames.contains(parameter.name())) {
                throw createInvalidUriFailure(describeUnsupportedParameter(parameter.name()));
            }
            if (parameter.name().matches("account_(name|host)")
                    && parameter.value().contains("=")) {
                throw createInvalidUriFailure(
                        "has '=' in the value of %s. Separate its parameters with '&'".formatted(parameter.name()));
            }
            if (parameters.put(parameter.name(), parameter.value()) != null) {
                throw createInvalidUriFailure("has the parameter %s twice".formatted(parameter.name()));
            }
        }
        boolean hasAddress = parameters.containsKey("account_name") || parameters.containsKey("account_host");
        if (parameters.containsKey("connection_string") && hasAddress) {
            throw createInvalidUriFailure(
                    "has connection_string, which carries its own address; remove account_name and account_host");
        }
        if (SUPPORTED_PARAMETERS.stream()
                .filter(name -> !name.equals("account_host"))
                .noneMatch(parameters::containsKey)) {
            throw createInvalidUriFailure("has neither account_name nor a credential");
        }
        return parameters;
    }

    /**
     * An unknown {@code name} is not quoted, because it can be the remainder of a credential that contains an unencoded
     * {@code &}.
     */
    private static String describeUnsupportedParameter(String name) {
        return switch (name) {
            case "api_version" ->
                "cannot set api_version: the Azure SDK sends the version that it was built for. Remove it";
            case "layout" -> "cannot set layout, which has no meaning for reading. Remove it";
            default ->
                "has a parameter that is none of %s. If a value has an &, as a SAS token does, URL-encode the value"
                        .formatted(String.join(", ", SUPPORTED_PARAMETERS));
        };
    }

    private static Failure createInvalidUriFailure(String detail) {
        return new Failure.Misconfigured(ErrorCode.INVALID_CONNECTION_URI, "the uri " + detail);
    }
}
