package dev.lakeferry.connector.postgres;

import com.azure.core.credential.AccessToken;
import dev.lakeferry.common.auth.AzureAuth;
import dev.lakeferry.common.auth.PostgresServer;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.io.entra.EntraTokenCredential;
import dev.lakeferry.io.http.AzureHttpClient;
import dev.lakeferry.io.http.HttpClientFactory;
import dev.lakeferry.io.retry.RetryPolicy;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Supplies the Microsoft Entra token that Azure Database for PostgreSQL accepts as a password. The server checks it only
 * at login, so an open connection outlives its token. This class is thread-safe.
 */
final class PostgresTokenCache {
    /** Covers the login and a difference between the clocks of the worker and the server. */
    private static final Duration MIN_REMAINING_LIFETIME = Duration.ofMinutes(5);

    private final EntraTokenCredential credential;
    private final InstantSource clock;
    private @Nullable AccessToken token;

    PostgresTokenCache(PostgresServer server, AzureAuth.Entra identity, WorkerContext workerContext) {
        String host = server.host().toLowerCase(Locale.ROOT);
        this.clock = workerContext.clock();
        this.credential = new EntraTokenCredential(
                identity,
                getScope(host),
                host,
                new AzureHttpClient(new HttpClientFactory(server.caCertificates(), RetryPolicy.LOAD.timeout())),
                workerContext.executor());
    }

    static String getScope(String host) {
        String cloudSuffix = Stream.of(".chinacloudapi.cn", ".usgovcloudapi.net")
                .filter(host::endsWith)
                .findFirst()
                .orElse(".windows.net");
        return "https://ossrdbms-aad.database" + cloudSuffix + "/.default";
    }

    /** Returns the cached token, or a new one if that is about to expire. */
    synchronized String getToken() {
        if (token == null
                || token.getExpiresAt().toInstant().isBefore(clock.instant().plus(MIN_REMAINING_LIFETIME))) {
            token = credential.acquireToken();
        }
        return token.getToken();
    }
}
