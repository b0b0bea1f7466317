package dev.lakeferry.testkit;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Creates a PostgreSQL data directory and runs the server on it. */
final class PostgresServer {
    private static final String READY_LOG_MESSAGE = "database system is ready to accept";

    private final ResourceCloser closer;
    private final TestDirectory directory;
    private final CertificateAuthority authority;

    private @Nullable Command server;
    private int startCount;

    PostgresServer(ResourceCloser closer) {
        this.closer = closer;
        this.directory = closer.add(TestDirectory.create("postgres"));
        this.authority = new CertificateAuthority(directory);
    }

    Path getCaCertificate() {
        return authority.getCertificate();
    }

    /** Creates a new cluster, or a streaming standby of the server on {@code primaryPort} if that is not null. */
    void start(int port, String username, String password, @Nullable Integer primaryPort) {
        CertificateAuthority.Identity identity = authority.issue("server", "/CN=localhost", "DNS:localhost");
        Path passwordFile = directory.write("password", password);
        UnprivilegedUser.transferOwnership(directory.path());
        if (primaryPort == null) {
            createCommand("initdb")
                    .addArguments("--username=" + username, "--pwfile=" + passwordFile, "--auth=scram-sha-256")
                    .addArguments("--encoding=UTF8", "--locale=C", "--no-sync")
                    .runForOutput();
        } else {
            createCommand("pg_basebackup")
                    .addArguments("--host=" + Loopback.HOST, "--port=" + primaryPort, "--username=" + username)
                    .addArguments(
                            "--pgdata=" + directory.resolve("data"),
                            "--write-recovery-conf",
                            "--checkpoint=fast",
                            "--no-sync")
                    .withEnvironment("PGPASSWORD", password)
                    .runForOutput();
        }
        server = createCommand("postgres")
                .addArguments("--listen_addresses=" + Loopback.HOST, "--port=" + port, "--unix_socket_directories=")
                .addArguments(
                        "--ssl=on", "--ssl_cert_file=" + identity.certificate(), "--ssl_key_file=" + identity.key())
                .addArguments("--timezone=UTC");
        launch().awaitLog(READY_LOG_MESSAGE);
    }

    /** Restarts the server without a shutdown checkpoint, so that it performs crash recovery. */
    void restart() {
        stop();
        launch().awaitLog(READY_LOG_MESSAGE);
    }

    private ServerProcess launch() {
        ServerProcess daemon = closer.add(new ServerProcess(
                requireNonNull(server), directory.resolve("postgres-%d.log".formatted(++startCount))));
        // On SIGTERM alone the server would wait for its clients to leave.
        closer.add(this::stop);
        return daemon;
    }

    private void stop() {
        createCommand("pg_ctl").addArguments("stop", "--mode=immediate").run();
    }

    private Command createCommand(String name) {
        return UnprivilegedUser.createCommand(name)
                .withEnvironment("PGDATA", directory.resolve("data").toString())
                .withWorkingDirectory(directory.path());
    }
}
