package dev.lakeferry.testkit;

import java.nio.file.Path;

/** A PgBouncer in transaction mode that forwards every database of one {@link Postgres} server, for its superuser. */
public final class PgBouncer implements AutoCloseable {
    private final ResourceCloser closer;
    private final int port = Loopback.findFreePort();

    private PgBouncer(ResourceCloser closer, Postgres postgres) {
        this.closer = closer;
        TestDirectory directory = closer.add(TestDirectory.create("pgbouncer"));
        Path authFile = directory.write(
                "users.txt", "\"%s\" \"%s\"\n".formatted(postgres.getUsername(), postgres.getPassword()));
        Path configFile =
                directory.write("pgbouncer.ini", """
                [databases]
                * = host=%1$s port=%2$d
                [pgbouncer]
                listen_addr = %1$s
                listen_port = %3$d
                unix_socket_dir =
                auth_type = scram-sha-256
                auth_file = %4$s
                pool_mode = transaction
                ignore_startup_parameters = extra_float_digits
                """.formatted(Loopback.HOST, postgres.getPort(), port, authFile));
        UnprivilegedUser.transferOwnership(directory.path());
        Command command = UnprivilegedUser.createCommand("pgbouncer").addArguments(configFile.toString());
        closer.add(new ServerProcess(command, directory.resolve("pgbouncer.log")))
                .awaitLog("process up");
    }

    public static PgBouncer start(Postgres postgres) {
        return ResourceCloser.createOrClose(closer -> new PgBouncer(closer, postgres));
    }

    public int getPort() {
        return port;
    }

    @Override
    public void close() {
        closer.close();
    }
}
