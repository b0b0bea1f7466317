package dev.lakeferry.testkit.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.UUID;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Makes and reads JSON web tokens, with no regard for signatures. */
final class Jwt {
    static final String STORAGE_AUDIENCE = "https://storage.azure.com";
    static final Duration LIFETIME = Duration.ofHours(1);

    private Jwt() {}

    /** Returns a token that Azurite's {@code --oauth basic} accepts. */
    static String createStorageToken(String tenantId, String clientId) {
        long now = Instant.now().getEpochSecond();
        return createUnsignedToken(Map.of(
                "aud",
                STORAGE_AUDIENCE,
                "iss",
                "https://sts.windows.net/" + tenantId + "/",
                "iat",
                now,
                "nbf",
                now - 300,
                "exp",
                now + LIFETIME.toSeconds(),
                "tid",
                tenantId,
                "appid",
                clientId,
                "oid",
                UUID.nameUUIDFromBytes(clientId.getBytes(UTF_8)).toString()));
    }

    static String createUnsignedToken(Map<String, Object> claims) {
        return encode(Map.of("alg", "none", "typ", "JWT")) + "." + encode(claims) + ".";
    }

    /** Returns the claims of {@code token}, or a missing node if it is not a JWT. */
    static JsonNode parseClaims(String token) {
        String[] parts = token.split("\\.", -1);
        try {
            return parts.length == 3 ? Json.read(Base64.getUrlDecoder().decode(parts[1])) : MissingNode.getInstance();
        } catch (JacksonException | IllegalArgumentException _) {
            return MissingNode.getInstance();
        }
    }

    private static String encode(Object part) {
        return Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(Json.write(part).getBytes(UTF_8));
    }
}
