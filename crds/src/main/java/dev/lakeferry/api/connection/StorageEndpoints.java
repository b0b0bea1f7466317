package dev.lakeferry.api.connection;

import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The Blob and Data Lake endpoints of a storage account. Error messages never quote an address, because it may contain
 * a token.
 */
public record StorageEndpoints(URI blob, URI dataLake) {
    /** The account of every Microsoft Fabric workspace. */
    public static final String ONELAKE = "onelake";

    private static final String PUBLIC_CLOUD_SUFFIX = "core.windows.net";
    private static final String FABRIC_SUFFIX = "fabric.microsoft.com";
    private static final Pattern ORIGIN = Pattern.compile("^[^/]*//[^/]*");

    public static StorageEndpoints forAccount(String scheme, String account, @Nullable String suffix) {
        String domain = requireNonNullElse(suffix, account.equals(ONELAKE) ? FABRIC_SUFFIX : PUBLIC_CLOUD_SUFFIX);
        checkAccountName(account);
        checkSuffix(domain);
        return fromAddress(scheme + "://" + account + ".blob." + domain);
    }

    /**
     * Returns the endpoints at {@code address}, which must contain the name {@code account} so that the ledger can
     * distinguish the files of different accounts.
     */
    public static StorageEndpoints forCustomEndpoint(String account, String address) {
        StorageEndpoints endpoints = fromAddress(address);
        if (!endpoints.blob.getHost().startsWith(account + ".")
                && !endpoints.blob.getPath().endsWith("/" + account)
                && !(account.equals(ONELAKE) && endpoints.isOneLake())) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_ENDPOINT,
                    ("the endpoint must name the account '%s', in the first label of its host (%1$s.blob.example.com) "
                                    + "or in its last path segment (127.0.0.1:10000/%1$s)")
                            .formatted(account));
        }
        return endpoints;
    }

    /**
     * Derives both endpoints from {@code address} by substituting the host label {@code blob} or {@code dfs}. A host
     * without either label is used for both services.
     */
    public static StorageEndpoints fromAddress(String address) {
        String url = parse(address).toString();
        String servicePattern = "^(https?://[^/]+?)\\.(?:blob|dfs)\\.";
        return new StorageEndpoints(
                URI.create(url.replaceFirst(servicePattern, "$1.blob.")),
                URI.create(url.replaceFirst(servicePattern, "$1.dfs.")));
    }

    /** Parses {@code [scheme://]host[:port][/path]}. The default scheme is {@code https}. */
    public static URI parse(String address) {
        String trimmedAddress = address.strip().replaceFirst("/$", "");
        String url = ORIGIN.matcher(trimmedAddress.contains("://") ? trimmedAddress : "https://" + trimmedAddress)
                .replaceFirst(origin -> Matcher.quoteReplacement(origin.group().toLowerCase(Locale.ROOT)));
        Failure malformedFailure = new Failure.Misconfigured(
                ErrorCode.INVALID_ENDPOINT,
                "the endpoint must be an http or https address, with no user name, container, query or fragment");
        try {
            URI uri = new URI(url);
            boolean includesContainer = url.matches("[^/]*//[^/]+\\.(blob|dfs)\\.[^/]+/.+");
            if (!url.matches("https?://[^@?#]+") || uri.getHost() == null || includesContainer) {
                throw malformedFailure;
            }
            return uri;
        } catch (URISyntaxException e) {
            throw malformedFailure;
        }
    }

    public boolean isOneLake() {
        return blob.getHost().endsWith("." + FABRIC_SUFFIX);
    }

    public boolean usesHttps() {
        return blob.getScheme().equals("https") && dataLake.getScheme().equals("https");
    }

    public static void checkAccountName(String account) {
        if (!account.matches("[a-z0-9]{3,24}")) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_ENDPOINT, "an account name is 3 to 24 lower-case letters and digits");
        }
    }

    static void checkSuffix(String suffix) {
        if (!suffix.matches("[A-Za-z0-9][A-Za-z0-9.-]*")) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_ENDPOINT, "an endpoint suffix is a domain, such as core.chinacloudapi.cn");
        }
    }
}
