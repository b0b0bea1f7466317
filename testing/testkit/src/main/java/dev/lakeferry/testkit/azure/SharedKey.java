package dev.lakeferry.testkit.azure;

import com.azure.storage.common.StorageSharedKeyCredential;
import dev.lakeferry.testkit.AzuriteAccount;
import dev.lakeferry.testkit.Loopback;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.util.Map;
import java.util.Optional;

/** Checks and makes Shared Key signatures for Azurite's accounts. */
final class SharedKey {
    private SharedKey() {}

    static boolean isValid(RawHttpRequest rawRequest) {
        String actualHeader = rawRequest.headers().get("Authorization");
        return actualHeader != null && computeAuthorization(rawRequest).equals(Optional.of(actualHeader));
    }

    /** Returns the expected Authorization header of {@code rawRequest}, or empty if its account is unknown. */
    static Optional<String> computeAuthorization(RawHttpRequest rawRequest) {
        Map<String, String> headers = HttpConnection.copyHeaders(rawRequest.headers());
        headers.putIfAbsent("Content-Length", "0");
        String name = rawRequest.decodeRequest().getAccount();
        return AzuriteAccount.listAll().stream()
                .filter(account -> account.name().equals(name))
                .findFirst()
                .map(account -> new StorageSharedKeyCredential(name, account.key())
                        .generateAuthorizationHeader(toUrl(rawRequest), rawRequest.method(), headers));
    }

    private static URL toUrl(RawHttpRequest rawRequest) {
        try {
            return URI.create("http://" + Loopback.HOST + rawRequest.getRequestTarget())
                    .toURL();
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
    }
}
