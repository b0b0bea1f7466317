package dev.lakeferry.engine;

import static dev.lakeferry.io.context.TestWorkerContext.WORKER_CONTEXT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.connection.PostgresSpec;
import dev.lakeferry.api.stream.FileFilter;
import dev.lakeferry.api.sync.FilesDestinationSpec;
import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.common.auth.PostgresServer;
import dev.lakeferry.common.auth.SecretValue;
import dev.lakeferry.common.net.CaCertificates;
import dev.lakeferry.common.path.FileSelection;
import dev.lakeferry.connector.file.destination.FilesDestination;
import dev.lakeferry.connector.file.destination.OutputFormat;
import dev.lakeferry.connector.file.source.FileReaderFactory;
import dev.lakeferry.connector.file.source.FileSource;
import dev.lakeferry.connector.jdbc.SqlDatabase;
import dev.lakeferry.connector.postgres.PostgresConnectionFactory;
import dev.lakeferry.connector.postgres.PostgresDialect;
import dev.lakeferry.data.parse.TypeInference;
import dev.lakeferry.engine.identity.SourcePolicy;
import dev.lakeferry.engine.plan.Shard;
import dev.lakeferry.engine.report.LoadProgress;
import dev.lakeferry.engine.schema.ColumnRules;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.protocol.RunIdentity;
import dev.lakeferry.protocol.StreamReport;
import dev.lakeferry.runtime.manifest.FileOptionsParser;
import dev.lakeferry.spi.destination.Destination;
import dev.lakeferry.spi.ledger.AttemptCounts;
import dev.lakeferry.spi.ledger.CommittedRuns;
import dev.lakeferry.spi.source.Source;
import dev.lakeferry.testkit.Loopback;
import dev.lakeferry.testkit.Postgres;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.databind.ObjectMapper;

/** Loads the CSV files of a store with the engine directly, for tests that intercept its steps. */
public final class LoadFixtures {
    private LoadFixtures() {}

    /** Runs a load in {@code mode}. The merge key is the column {@code id}. */
    public static StreamReport runLoad(
            ObjectStore files, Destination destination, SyncSpec.Mode mode, RunIdentity trigger) {
        return runLoad(
                files,
                destination,
                new LoadPolicy.WriteOptions(mode, mode != SyncSpec.Mode.REPLACE, false, List.of("id"), null, null),
                trigger);
    }

    public static StreamReport runLoad(
            ObjectStore files, Destination destination, LoadPolicy.WriteOptions writeOptions, RunIdentity trigger) {
        return runLoad(files, destination, writeOptions, trigger, Shard.UNSHARDED);
    }

    static StreamReport runLoad(
            ObjectStore files,
            Destination destination,
            LoadPolicy.WriteOptions writeOptions,
            RunIdentity trigger,
            Shard shard) {
        Source source = new FileSource(
                files,
                FileSelection.parseLocalPath("*.csv"),
                FileFilter.NONE,
                new FileReaderFactory(
                        FileOptionsParser.parseStreamSpec("*.csv", List.of()).files(), WORKER_CONTEXT),
                WORKER_CONTEXT);
        boolean inDatabase = !(destination instanceof FilesDestination);
        LoadPolicy policy = new LoadPolicy(
                new ColumnRules(
                        List.of(),
                        ColumnRules.UndeclaredColumnPolicy.LOAD,
                        TypeInference.Preference.FLOAT,
                        ColumnRules.AllNullColumnPolicy.KEEP,
                        ZoneOffset.UTC,
                        false),
                writeOptions,
                SyncSpec.OnSchemaChange.EVOLVE,
                inDatabase ? SyncSpec.OnFileChange.REPLACE_ROWS : SyncSpec.OnFileChange.FAIL,
                SyncSpec.OnBadRecord.FAIL,
                "",
                SyncSpec.OnBadFile.FAIL,
                inDatabase,
                "");
        LoadProgress progress = createProgress(trigger, shard);
        new StreamLoader(
                        source,
                        destination,
                        policy,
                        SourcePolicy.DEFAULT,
                        new CommittedRuns.StreamRun("t", "t", trigger),
                        shard,
                        progress,
                        WorkerContext.create())
                .run();
        return progress.createReport("t", null);
    }

    /** Returns {@code store} wrapped to run {@code action} before each read. */
    public static ObjectStore interceptReads(ObjectStore store, Runnable action) {
        return interceptStoreCalls("read", store, _ -> {
            synchronized (action) {
                action.run();
            }
        });
    }

    /**
     * Returns {@code store} wrapped to pass the first argument to {@code action} before each call of the method {@code
     * name}.
     */
    public static ObjectStore interceptStoreCalls(String name, ObjectStore store, Consumer<Object> action) {
        return interceptCalls(ObjectStore.class, name, store, action);
    }

    /** Returns {@code delegate}, with {@code action} run on the first argument before each call of the method {@code name}. */
    static <T> T interceptCalls(Class<T> type, String name, T delegate, Consumer<Object> action) {
        assertThat(type.getMethods()).extracting(Method::getName).contains(name);
        return type.cast(Proxy.newProxyInstance(
                LoadFixtures.class.getClassLoader(), new Class<?>[] {type}, (_, method, arguments) -> {
                    if (method.getName().equals(name)) {
                        action.accept(arguments[0]);
                    }
                    try {
                        return method.invoke(delegate, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }

    public static SqlDatabase openDatabase(Postgres postgres, String database) {
        return new SqlDatabase(new PostgresDialect(
                new PostgresConnectionFactory(createServerConfig(postgres, database), WORKER_CONTEXT)));
    }

    /** Creates the progress of one worker for the Stream {@code sync/stream}. */
    static LoadProgress createProgress(RunIdentity run, Shard shard) {
        return new LoadProgress(
                new AttemptCounts.Key("sync/stream", run.formatRunId(), shard.index(), shard.count()), _ -> {});
    }

    public static PostgresServer createServerConfig(Postgres postgres, String database) {
        return new PostgresServer(
                Loopback.HOST,
                postgres.getPort(),
                database,
                PostgresSpec.SslMode.DISABLE,
                postgres.getUsername(),
                new SecretValue(postgres.getPassword()),
                CaCertificates.NONE,
                null);
    }

    /** Returns the output format for {@code fields}, which has the structure of {@code spec.destination.files}. */
    public static OutputFormat createOutputFormat(Map<String, Object> fields) {
        return OutputFormat.fromSpec(
                new ObjectMapper().convertValue(fields, FilesDestinationSpec.class), WORKER_CONTEXT);
    }
}
