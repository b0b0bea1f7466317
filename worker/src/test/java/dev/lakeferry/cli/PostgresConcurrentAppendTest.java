package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.connector.DestinationFixture;
import dev.lakeferry.connector.PostgresFixture;
import dev.lakeferry.io.context.ContextOverrides;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.PgBouncer;
import dev.lakeferry.testkit.Postgres;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Appends six files, each a commit group, to a table whose column {@code pid} records the session that inserted a row. */
@IntegrationTest
class PostgresConcurrentAppendTest extends TableDestinationTestBase {
    @RegisterExtension
    final ContextOverrides context = new ContextOverrides();

    private final Postgres postgres = Postgres.getShared();
    private final String database = postgres.createUniqueDatabase();

    @Override
    DestinationFixture createDestination() {
        return new PostgresFixture(postgres, database);
    }

    @BeforeEach
    void createTableAndFiles() throws Exception {
        context.setParallelism(3);
        context.setMaxGroupBytes(1);
        execute("CREATE TABLE t (id int, pid int DEFAULT pg_backend_pid())");
        for (int id = 1; id <= 6; id++) {
            putFile(id + ".csv", "id\n%d\n".formatted(id));
        }
    }

    private void assertLoadsAllFiles(int expectedSessionCount) throws Exception {
        assertThat(runLoad().assertSucceeded().rowsWritten()).isEqualTo(6);
        assertThat(query("SELECT id FROM t ORDER BY id")).containsExactly("1", "2", "3", "4", "5", "6");
        assertThat(query("SELECT count(DISTINCT pid) FROM t")).containsExactly(Integer.toString(expectedSessionCount));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE INDEX ON t (id); ALTER TABLE t ADD at timestamptz DEFAULT now(), ADD CHECK (id > 0)",
                "ALTER TABLE t RENAME TO p; CREATE TABLE t (LIKE p INCLUDING ALL) PARTITION BY LIST (id); ALTER TABLE t ATTACH PARTITION p DEFAULT",
                "ALTER TABLE t ALTER id TYPE oid"
            })
    void usesOneSessionForEachThread(String ddl) throws Exception {
        execute(ddl);
        assertLoadsAllFiles(3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER TABLE t ADD UNIQUE (id)",
                "ALTER TABLE t ADD EXCLUDE (id WITH =)",
                "ALTER TABLE t ADD n serial",
                "ALTER TABLE t ADD n int GENERATED ALWAYS AS IDENTITY",
                "ALTER TABLE t ADD at timestamptz DEFAULT clock_timestamp()",
                "CREATE SEQUENCE s; CREATE DOMAIN d AS bigint DEFAULT nextval('s'); ALTER TABLE t ADD n d",
                "CREATE FUNCTION f() RETURNS bigint STABLE RETURN (SELECT count(*) FROM t); ALTER TABLE t ADD CHECK (f() < 9)",
                "CREATE TABLE p (id) AS SELECT generate_series(1, 6); ALTER TABLE p ADD UNIQUE (id); ALTER TABLE t ADD FOREIGN KEY (id) REFERENCES p (id)",
                "CREATE TABLE c () INHERITS (t)",
                "ALTER TABLE t RENAME TO p; CREATE TABLE t (LIKE p INCLUDING ALL) PARTITION BY LIST (id); ALTER TABLE t ATTACH PARTITION p DEFAULT; ALTER TABLE p ADD UNIQUE (id)"
            })
    void usesOneSessionIfInsertsCanDependOnEachOther(String ddl) throws Exception {
        execute(ddl);
        assertLoadsAllFiles(1);
    }

    @Test
    void loadsSequentiallyAfterTransactionsBlockEachOther() throws Exception {
        execute(
                "CREATE DOMAIN locking AS int CHECK (pg_advisory_xact_lock(1) IS NOT NULL); ALTER TABLE t ALTER id TYPE locking");
        assertLoadsAllFiles(1);
    }

    /** Like a watchdog for idle transactions, the insert of the second file terminates the session that has written the first. */
    @Test
    void loadsSequentiallyAfterWaitingTransactionIsTerminated() throws Exception {
        execute("""
                CREATE FUNCTION terminate_idle_transactions(id int) RETURNS boolean LANGUAGE plpgsql AS $$
                BEGIN
                  IF id = 2 THEN
                    PERFORM pg_sleep(0.3);
                    PERFORM pg_terminate_backend(pid) FROM pg_stat_activity
                    WHERE datname = current_database() AND state = 'idle in transaction';
                  END IF;
                  RETURN true;
                END $$;
                CREATE DOMAIN terminating AS int CHECK (terminate_idle_transactions(VALUE));
                ALTER TABLE t ALTER id TYPE terminating""");
        assertThat(runLoad().assertSucceeded().rowsWritten()).isEqualTo(6);
        assertThat(query("SELECT id FROM t ORDER BY id")).containsExactly("1", "2", "3", "4", "5", "6");
    }

    @Test
    void staysWithinConnectionLimitOfRole() throws Exception {
        execute(
                "CREATE ROLE %1$s LOGIN PASSWORD '%2$s' CONNECTION LIMIT 2; GRANT ALL ON SCHEMA public TO %1$s; GRANT ALL ON t TO %1$s"
                        .formatted(database, postgres.getPassword()));
        connectionManifest = connectionManifest.replace("username: " + postgres.getUsername(), "username: " + database);
        assertLoadsAllFiles(2);
    }

    @Test
    void usesOneSessionBehindAPooler() throws Exception {
        try (PgBouncer pooler = PgBouncer.start(postgres)) {
            connectionManifest = Manifests.formatPostgresConnection("target", postgres, database, pooler.getPort());
            assertLoadsAllFiles(1);
        }
    }
}
