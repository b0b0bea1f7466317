package dev.lakeferry.connector.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.api.LocalReference;
import dev.lakeferry.api.stream.CursorSpec;
import dev.lakeferry.api.stream.StreamSpec;
import dev.lakeferry.api.sync.StreamEntry;
import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.connector.Connector;
import dev.lakeferry.connector.DestinationFactory;
import dev.lakeferry.connector.jdbc.source.SourceDialect;
import dev.lakeferry.connector.jdbc.source.SqlSource;
import dev.lakeferry.connector.jdbc.source.SqlSourceConfig;
import dev.lakeferry.protocol.RunPlan;
import dev.lakeferry.spi.destination.Destination;
import dev.lakeferry.spi.source.Source;
import java.time.Duration;
import java.util.function.Function;

/** A connector for a SQL database. A subclass supplies the dialects, which have everything that is specific to it. */
public abstract class JdbcConnector implements Connector {
    /** How long to wait for another process that holds a lock or has an open transaction. */
    protected static final Duration CONCURRENT_WRITER_TIMEOUT = Duration.ofSeconds(60);

    protected abstract SourceDialect createSourceDialect();

    /** Returns the database as a destination. It may connect in the background, or on first use. */
    protected abstract SqlDatabase openDatabase();

    @Override
    public final Source createSource(StreamSpec stream, SyncSpec.Mode mode) {
        CursorSpec cursor = stream.cursor();
        return new SqlSource(
                createSourceDialect(),
                new SqlSourceConfig(
                        stream.table() != null
                                ? new SqlSourceConfig.Table(
                                        stream.table().schema(), stream.table().name())
                                : new SqlSourceConfig.Query(
                                        requireNonNull(stream.query()).sql()),
                        cursor == null
                                ? null
                                : new SqlSourceConfig.CursorConfig(
                                        stream.resolveSourceColumn(cursor.column()),
                                        cursor.start(),
                                        cursor.lookback(),
                                        cursor.nulls()),
                        stream.primaryKey().stream()
                                .map(stream::resolveSourceColumn)
                                .toList(),
                        mode == SyncSpec.Mode.MERGE
                                ? SqlSourceConfig.DuplicateHandling.MERGE
                                : SqlSourceConfig.DuplicateHandling.DUPLICATE));
    }

    @Override
    public final DestinationFactory openDestinations(RunPlan plan, Function<LocalReference, Connector> connectors) {
        boolean createsTables = requireNonNullElse(
                requireNonNull(plan.spec().destination().table()).createTable(), true);
        return new SqlDestinationFactory(
                plan.spec(), openDatabase(), createsTables ? SqlDatabase.IfMissing.CREATE : SqlDatabase.IfMissing.FAIL);
    }

    private record SqlDestinationFactory(SyncSpec sync, SqlDatabase database, SqlDatabase.IfMissing ifMissing)
            implements DestinationFactory {
        @Override
        public Destination createDestination(StreamEntry stream) {
            return database.createDestination(sync.resolveNamespace(stream), stream.resolveTableName(), ifMissing);
        }

        @Override
        public void close() {
            database.close();
        }
    }
}
