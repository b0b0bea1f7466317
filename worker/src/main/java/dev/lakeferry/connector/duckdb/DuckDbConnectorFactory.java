package dev.lakeferry.connector.duckdb;

import dev.lakeferry.api.connection.ConnectionType;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.path.FileSelection;
import dev.lakeferry.connector.CheckResult;
import dev.lakeferry.connector.ConnectionContext;
import dev.lakeferry.connector.ConnectionImporter;
import dev.lakeferry.connector.Connector;
import dev.lakeferry.connector.ConnectorFactory;
import dev.lakeferry.connector.VolumePath;
import dev.lakeferry.connector.jdbc.JdbcConnector;
import dev.lakeferry.connector.jdbc.SqlDatabase;
import dev.lakeferry.connector.jdbc.source.SourceDialect;
import dev.lakeferry.io.context.WorkerContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Connects to a DuckDB file. */
public final class DuckDbConnectorFactory implements ConnectorFactory {

    @Override
    public ConnectionType getConnectionType() {
        return ConnectionType.DUCKDB;
    }

    /** Checks permissions only, because opening the file would create it or block on the lock of a running load. */
    @Override
    public CheckResult checkConnection(
            ConnectionContext connection, List<FileSelection> selections, WorkerContext workerContext) {
        VolumePath file = connection.resolveVolume();
        Path nearestExistingPath = Stream.iterate(file.path(), path -> path != null, Path::getParent)
                .filter(Files::exists)
                .findFirst()
                .orElseThrow();
        if (!Files.isWritable(nearestExistingPath)
                || Files.isDirectory(nearestExistingPath) == nearestExistingPath.equals(file.path())) {
            throw new Failure.Misconfigured(
                    ErrorCode.LOCAL_PATH_NOT_ACCESSIBLE,
                    "the DuckDB file %s cannot be written. Check spec.duckdb.path and the directory's permissions"
                            .formatted(file.name()));
        }
        return CheckResult.verified("the file can be written");
    }

    @Override
    public Connector openConnector(ConnectionContext connection, WorkerContext workerContext) {
        return new DuckDbConnector(connection, workerContext);
    }

    @Override
    public Optional<ConnectionImporter> createImporter() {
        return Optional.of(new DuckDbImporter());
    }

    private static final class DuckDbConnector extends JdbcConnector {

        private final VolumePath file;
        private final String specPath;
        private final WorkerContext workerContext;
        private volatile Optional<String> lockHolder = Optional.empty();

        DuckDbConnector(ConnectionContext connection, WorkerContext workerContext) {
            this.workerContext = workerContext;
            this.file = connection.resolveVolume();
            this.specPath = connection.spec().findVolume().orElseThrow().path();
        }

        @Override
        protected SourceDialect createSourceDialect() {
            return new DuckDbSourceDialect(createConnectionFactory(), file.name(), workerContext);
        }

        @Override
        protected SqlDatabase openDatabase() {
            return new SqlDatabase(new DuckDbDialect(createConnectionFactory(), workerContext.memory()));
        }

        @Override
        public Optional<String> findLockWait() {
            return lockHolder.map(holder -> "DuckDB: waiting for %s to close %s".formatted(holder, specPath));
        }

        private DuckDbConnectionFactory createConnectionFactory() {
            return new DuckDbConnectionFactory(
                    file.path(), CONCURRENT_WRITER_TIMEOUT, holder -> lockHolder = holder, workerContext);
        }
    }
}
