package dev.lakeferry.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** Verifies that the server enforces passwords and TLS, which other tests rely on. */
@IntegrationTest
class PostgresTest {
    private final Postgres postgres = Postgres.getShared();

    @Test
    void printsValuesInUtc() {
        assertThat(postgres.query(
                        postgres.createUniqueDatabase(), "SELECT timestamptz '2026-01-01 02:00+02', 'é', null"))
                .containsExactly(Arrays.asList("2026-01-01 00:00:00+00", "é", null));
    }

    @Test
    void rejectsWrongPassword() {
        assertThat(postgres.createPsqlCommand("postgres")
                        .withEnvironment("PGPASSWORD", "wrong")
                        .run()
                        .err())
                .contains("password authentication failed");
    }

    @Test
    void presentsCertificateForLocalhostOnly() {
        Command psql = postgres.createPsqlCommand("postgres")
                .withEnvironment("PGSSLMODE", "verify-full")
                .withEnvironment("PGSSLROOTCERT", postgres.getCaCertificate().toString());

        assertThat(psql.withEnvironment("PGHOST", "localhost").run().exitStatus())
                .isZero();
        assertThat(psql.withEnvironment("PGHOST", "127.0.0.1").run().err()).contains("does not match host name");
    }
}
