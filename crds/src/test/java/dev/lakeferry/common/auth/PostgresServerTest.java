package dev.lakeferry.common.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.lakeferry.api.connection.ConnectionSpec;
import dev.lakeferry.api.connection.PostgresSpec;
import dev.lakeferry.api.connection.PostgresSpec.SslMode;
import dev.lakeferry.api.connection.SecretKey;
import dev.lakeferry.common.Json;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.net.CaCertificates;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.ObjectMapper;

class PostgresServerTest {
    private static final String KEY = "TUFSS0VS";

    @Test
    void prefersSpecFieldsOverUri() {
        Map<String, String> secret = Map.of("uri", "postgresql://app:p%40ss+w@db_1.svc:6432/dw?sslmode=require");
        assertThat(resolveServer(new PostgresSpec(null, null, null, null, null, null, null, null), secret))
                .isEqualTo(new PostgresServer(
                        "db_1.svc",
                        6432,
                        "dw",
                        SslMode.REQUIRE,
                        "app",
                        new SecretValue("p@ss+w"),
                        CaCertificates.NONE,
                        null));
        assertThat(resolveServer(new PostgresSpec("pg", 1, "other", SslMode.DISABLE, null, null, null, null), secret))
                .isEqualTo(new PostgresServer(
                        "pg",
                        1,
                        "other",
                        SslMode.DISABLE,
                        "app",
                        new SecretValue("p@ss+w"),
                        CaCertificates.NONE,
                        null));
    }

    @ParameterizedTest
    @CsvSource({
        "pg.data.svc,VERIFY_FULL",
        "127.0.0.1.example.test,VERIFY_FULL",
        "127.0.0.1,PREFER",
        "localhost,PREFER",
        "::1,PREFER"
    })
    void defaultsToVerifiedTlsExceptOnLoopback(String host, SslMode expectedMode) {
        assertThat(resolveServer(
                                new PostgresSpec(host, null, "dw", null, null, null, null, null),
                                Map.of("username", "app"))
                        .sslMode())
                .isEqualTo(expectedMode);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgresql://app:TUFSS0VS/@pg/dw",
                "postgresql://app:TUFSS0VS%@pg/dw",
                "postgresql://pg/dw?socketFactory=TUFSS0VS"
            })
    void omitsInvalidUriFromErrorMessage(String uri) {
        assertThatThrownBy(() -> resolveServer(
                        new PostgresSpec(null, null, null, null, null, null, null, null), Map.of("uri", uri)))
                .hasMessageStartingWith("the uri")
                .hasMessageNotContaining(KEY);
    }

    private static ConnectionSpec parseSpec(String postgresFields) {
        return Json.read(
                "{'postgres': {'database': 'dw', %s}, 'secretRef': {'name': 's'}, 'serviceAccountName': 'loader'}"
                        .formatted(postgresFields)
                        .replace('\'', '"'),
                ConnectionSpec.class);
    }

    @Test
    void selectsSecretKeysOfAuthMode() {
        Map<String, String> secret =
                Map.of("username", "app", "password", "p", "tenant_id", "t", "client_id", "c", "client_secret", KEY);
        assertThat(Credentials.select(parseSpec("'host': 'pg'"), secret).entries())
                .containsOnlyKeys(SecretKey.USERNAME, SecretKey.PASSWORD);

        ConnectionSpec spec = parseSpec("'host': 'localhost', 'auth': 'Entra'");
        Credentials credentials = Credentials.select(spec, secret);
        assertThat(credentials.entries())
                .containsOnlyKeys(
                        SecretKey.USERNAME, SecretKey.TENANT_ID, SecretKey.CLIENT_ID, SecretKey.CLIENT_SECRET);
        PostgresServer server = (PostgresServer) ResolvedConnection.resolve(spec, credentials);
        assertThat(server.sslMode()).isEqualTo(SslMode.VERIFY_FULL);
        assertThat(server.getSecrets()).containsExactly(new SecretValue(KEY));
        assertThat(WorkloadIdentityPolicy.appliesTo(server)).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"uri, postgresql://app@pg/dw?sslmode=prefer, INSECURE_ENDPOINT", "client_id, c, INCOMPLETE_CONNECTION"})
    void rejectsInvalidEntraSecret(String key, String value, ErrorCode expectedCode) {
        ConnectionSpec spec = parseSpec("'host': 'pg', 'auth': 'Entra', 'username': 'app'");
        assertThatThrownBy(() -> ResolvedConnection.resolve(spec, Credentials.select(spec, Map.of(key, value))))
                .hasFieldOrPropertyWithValue("errorCode", expectedCode);
    }

    @ParameterizedTest
    @CsvSource({
        "dw.postgres.database.azure.com, true",
        "pg.example.test, true",
        "db_1.svc, false",
        "::1, false",
        "dw.postgres.database.azure.com.other.test, false",
        "acme.blob.core.windows.net, false"
    })
    void sendsPodTokenOnlyToAllowedHosts(String host, boolean isAllowed) {
        ConnectionSpec spec = parseSpec("'host': '%s', 'auth': 'Entra', 'username': 'app'".formatted(host));
        PostgresServer server = (PostgresServer) ResolvedConnection.resolve(spec, Credentials.NONE);
        assertThat(server.entra()).isEqualTo(new AzureAuth.DefaultCredential(null, true));
        Failure failure = catchThrowableOfType(
                Failure.class, () -> new WorkloadIdentityPolicy(List.of("*.example.test")).enforce(spec, server));
        assertThat(failure == null ? null : failure.getErrorCode())
                .isEqualTo(isAllowed ? null : ErrorCode.INSECURE_ENDPOINT);
    }

    private static PostgresServer resolveServer(PostgresSpec postgres, Map<String, String> secret) {
        ConnectionSpec spec = new ObjectMapper()
                .convertValue(Map.of("postgres", postgres, "secretRef", Map.of("name", "s")), ConnectionSpec.class);
        return (PostgresServer) ResolvedConnection.resolve(spec, Credentials.select(spec, secret));
    }
}
