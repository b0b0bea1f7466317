package dev.lakeferry.common.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;

/**
 * Decodes URI components that contain credentials. A {@code +} is not decoded as a space, because keys contain plus
 * signs and no spaces.
 */
final class QueryString {
    record Parameter(String name, String value) {}

    private QueryString() {}

    static List<Parameter> parse(String query, String messageIfMalformed) {
        List<Parameter> parameters = new ArrayList<>();
        for (String part : query.split("&", -1)) {
            String[] pair = part.split("=", 2);
            if (pair.length == 2 && pair[0].matches("[\\w.-]+")) {
                parameters.add(new Parameter(pair[0], decode(pair[1], messageIfMalformed)));
            } else if (!part.isEmpty()) {
                throw new Failure.Misconfigured(ErrorCode.INVALID_CONNECTION_URI, messageIfMalformed);
            }
        }
        return parameters;
    }

    static String decode(String value, String messageIfMalformed) {
        try {
            return URLDecoder.decode(value.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw new Failure.Misconfigured(ErrorCode.INVALID_CONNECTION_URI, messageIfMalformed);
        }
    }
}
