package dev.lakeferry.api.connection;

import dev.lakeferry.api.ValidationErrors;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import org.jspecify.annotations.Nullable;

/** Validates the fields {@code authorityHost} and {@code clientId} of the stores that accept Microsoft Entra tokens. */
public final class EntraSettings {
    static final String IDENTITY_CONFLICT_MESSAGE =
            "authorityHost is for a service principal and clientId for a managed identity; set only one";

    private EntraSettings() {}

    static void validate(
            String field, @Nullable String authorityHost, @Nullable String clientId, ValidationErrors errors) {
        if (authorityHost != null && clientId != null) {
            errors.add(field, IDENTITY_CONFLICT_MESSAGE);
        }
        errors.checkSyntax(field + ".authorityHost", authorityHost, EntraSettings::toAuthorityUrl);
        if (clientId != null && !clientId.matches("[A-Za-z0-9-]+")) {
            errors.add(field + ".clientId", "must be the identity's client id, which is a UUID");
        }
    }

    /** Returns the URL of {@code authorityHost} with a trailing slash, or null if {@code authorityHost} is null. */
    public static @Nullable String toAuthorityUrl(@Nullable String authorityHost) {
        if (authorityHost == null) {
            return null;
        }
        String host = authorityHost.replaceFirst("^https://", "").replaceFirst("/$", "");
        if (!host.matches("[A-Za-z0-9][A-Za-z0-9.-]*(:\\d{1,5})?")) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_ENDPOINT,
                    "must be an https address with no path, such as https://login.chinacloudapi.cn");
        }
        return "https://" + host + "/";
    }
}
