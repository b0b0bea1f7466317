package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.Json;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.connector.DestinationFixture;
import dev.lakeferry.connector.PostgresFixture;
import dev.lakeferry.protocol.StreamReport;
import dev.lakeferry.testkit.CommitFailureProxy;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.Loopback;
import dev.lakeferry.testkit.Postgres;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@IntegrationTest
class PostgresAppendTest extends DatabaseAppendContract {
    private final Postgres postgres = Postgres.getShared();
    private final String database = postgres.createUniqueDatabase();

    @Override
    DestinationFixture createDestination() {
        return new PostgresFixture(postgres, database);
    }

    @Test
    void preservesNumericDigitsAndScale() throws Exception {
        Random random = new Random(1);
        List<String> values = Stream.generate(
                        () -> new BigDecimal(new BigInteger(random.nextInt(100), random), random.nextInt(24)))
                .map(value -> (random.nextBoolean() ? value : value.negate()).toPlainString())
                .limit(5000)
                .toList();
        execute("CREATE TABLE t (id serial, n numeric)");
        putFile("a.csv", "n\n" + String.join("\n", values));
        runLoad().assertSucceeded();
        assertThat(query("SELECT n FROM t ORDER BY id")).isEqualTo(values);
    }

    @Test
    void rejectsTruncatedOrUnstorableText() throws Exception {
        execute(
                "CREATE TYPE mood AS ENUM ('ok'); CREATE DOMAIN code AS varchar(3); CREATE TABLE t (s text, c code, m mood, j jsonb, i interval(0))");
        putFile("a.csv", "s\nfine\na\0b\n");
        runLoad().assertFailed(3, ErrorCode.COLUMN_CONSTRAINT_VIOLATED, "a.csv, line 3, column 's'", "NUL");
        putFile("a.jsonl", "{\"s\":\"a\\u0000b\"}");
        runLoad("files: {path: a.jsonl}", "")
                .assertFailed(3, ErrorCode.COLUMN_CONSTRAINT_VIOLATED, "a.jsonl, line 1, column 's'", "NUL");
        putFile("a.jsonl", "{\"j\":[\"\\\\u0000\"]}\n{\"j\":[\"\\u0000\"]}");
        runLoad("files: {path: a.jsonl}", "")
                .assertFailed(3, ErrorCode.COLUMN_CONSTRAINT_VIOLATED, "a.jsonl, line 2, column 'j'", "NUL");
        putFile("a.csv", "c\nabc \n");
        runLoad().assertFailed(3, ErrorCode.COLUMN_CONSTRAINT_VIOLATED, "longer than the column's 3 characters");
        putFile("a.csv", "i\n1 day\n");
        runLoad().assertFailed(3, ErrorCode.COLUMN_CONSTRAINT_VIOLATED, "the type interval(0) is not supported");
        putFile("a.csv", "c,m,j,i\n東京都,ok,[1],\n");
        runLoad().assertSucceeded();
        assertThat(query("SELECT * FROM t")).containsExactly("null|東京都|ok|[1]|null");
    }

    @Test
    void truncatesLongNamesToDistinctStableNames() throws Exception {
        String prefix = "é".repeat(40);
        putFile("a.csv", "%1$sa,%1$sb\n1,2\n".formatted(prefix));
        runLoad("files: {path: '*.csv'}", "addSourceFile: false").assertSucceeded();
        putFile("b.csv", "%1$sb,%1$sa\n4,3\n".formatted(prefix));
        runLoad().assertSucceeded();
        assertThat(query("SELECT * FROM t ORDER BY 1")).containsExactly("1|2", "3|4");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "CREATE TABLE t (id bigint)", "CREATE TABLE t (id bigint PRIMARY KEY)"})
    void loadsEachRowOnceWithConcurrentWorkers(String table) throws Exception {
        execute(table);
        putFile("a.csv", generateNumberedCsv("id", 200_000, ""));
        putFile("b.csv", "id,extra\n0,x\n");
        try (ExecutorService workers = Executors.newCachedThreadPool()) {
            long reported = 0;
            for (Future<CliResult> run :
                    workers.invokeAll(Collections.<Callable<CliResult>>nCopies(3, this::runLoad))) {
                reported += run.get().assertSucceeded().rowsWritten();
            }
            assertThat(reported).isEqualTo(200_001);
        }
        assertThat(query("SELECT count(*), count(DISTINCT id) FROM t")).containsExactly("200001|200001");
    }

    @ParameterizedTest
    @EnumSource
    void resolvesUnknownCommitOutcomeFromLedger(CommitFailureProxy.DroppedMessage droppedMessage) throws Exception {
        putFile("a.csv", "id\n1\n2\n");
        try (CommitFailureProxy proxy = new CommitFailureProxy(postgres.getPort(), droppedMessage)) {
            connectionManifest = connectionManifest.replace(
                    "port: " + postgres.getPort(), "sslMode: disable, port: " + proxy.getPort());
            assertThat(runLoad().assertSucceeded())
                    .extracting(StreamReport::rowsWritten, StreamReport::filesSkipped)
                    .containsExactly(2L, 0L);
            assertThat(proxy.hasDisconnected()).isTrue();
        }
        assertThat(query("SELECT id FROM t ORDER BY id")).containsExactly("1", "2");
    }

    @Test
    void verifiesServerCertificateAgainstConfiguredCa() throws Exception {
        putFile("a.csv", "id\n1\n");
        String verifying = connectionManifest.replace("port: ", "sslMode: verify-full, port: ");
        String trusting = verifying.replace(
                "stringData: {",
                "stringData: {ca.crt: %s, ".formatted(Json.write(Files.readString(postgres.getCaCertificate()))));
        connectionManifest = verifying.replace(Loopback.HOST, "localhost");
        runLoad().assertFailed(2, ErrorCode.TLS_VERIFICATION_FAILED, "no trusted TLS connection", "ca.crt");
        connectionManifest = trusting;
        runLoad().assertFailed(2, ErrorCode.TLS_VERIFICATION_FAILED, "no trusted TLS connection");
        connectionManifest = trusting.replace(Loopback.HOST, "localhost");
        assertThat(runLoad().assertSucceeded().rowsWritten()).isEqualTo(1);
    }

    @Test
    void distinguishesMisconfigurationFromOutage() throws Exception {
        String validManifest = connectionManifest;
        connectionManifest = validManifest.replace(postgres.getPassword(), "wrong-password");
        assertThat(runLoad()
                        .assertFailed(2, ErrorCode.DATABASE_AUTHENTICATION_FAILED)
                        .toString())
                .doesNotContain("wrong-password");
        connectionManifest = validManifest.replace(database, "absent");
        runLoad().assertFailed(2, ErrorCode.INVALID_CONFIGURATION, "\"absent\" does not exist");
        connectionManifest = validManifest.replace("port: " + postgres.getPort(), "port: " + Loopback.findFreePort());
        runLoad().assertFailed(1, ErrorCode.TRANSIENT_ERROR, "refused");
    }
}
