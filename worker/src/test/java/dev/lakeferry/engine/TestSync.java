package dev.lakeferry.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.lakeferry.api.sync.SyncSpec.Mode;
import dev.lakeferry.api.sync.SyncSpec.OnBadFile;
import dev.lakeferry.api.sync.SyncSpec.OnBadRecord;
import dev.lakeferry.api.sync.SyncSpec.OnFileChange;
import dev.lakeferry.api.sync.SyncSpec.OnSchemaChange;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.parse.TypeInference;
import dev.lakeferry.engine.identity.SourcePolicy;
import dev.lakeferry.engine.plan.Shard;
import dev.lakeferry.engine.report.LoadProgress;
import dev.lakeferry.engine.schema.ColumnRules;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.protocol.RunIdentity;
import dev.lakeferry.protocol.StreamReport;
import dev.lakeferry.spi.destination.Destination;
import dev.lakeferry.spi.ledger.CommittedRuns;
import dev.lakeferry.spi.source.FileDataset;
import dev.lakeferry.spi.source.Source;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Sync with one Stream, which runs a {@link StreamLoader} directly. It starts as an incremental append with the default policies. */
public final class TestSync {
    private final Source source;
    private final Destination destination;
    private final List<ColumnRules.DeclaredColumn> declaredColumns = new ArrayList<>();
    private ColumnRules.UndeclaredColumnPolicy undeclaredPolicy = ColumnRules.UndeclaredColumnPolicy.LOAD;
    private Mode mode = Mode.APPEND;
    private boolean incremental = true;
    private boolean allowEmpty;
    private boolean addSourceFile = true;
    private List<String> primaryKey = List.of();
    private OnSchemaChange onSchemaChange = OnSchemaChange.EVOLVE;
    private OnFileChange onFileChange = OnFileChange.FAIL;
    private OnBadRecord onBadRecord = OnBadRecord.FAIL;
    private OnBadFile onBadFile = OnBadFile.FAIL;
    private long runCount;

    public TestSync(Source source, Destination destination) {
        this.source = source;
        this.destination = destination;
    }

    public TestSync declareColumn(String name, DataType type) {
        declaredColumns.add(new ColumnRules.DeclaredColumn(name, name, type));
        return this;
    }

    public TestSync setUndeclaredPolicy(ColumnRules.UndeclaredColumnPolicy policy) {
        undeclaredPolicy = policy;
        return this;
    }

    public TestSync setMode(Mode newMode) {
        mode = newMode;
        return this;
    }

    public TestSync setIncremental(boolean value) {
        incremental = value;
        return this;
    }

    public TestSync setAllowEmpty(boolean value) {
        allowEmpty = value;
        return this;
    }

    public TestSync setAddSourceFile(boolean value) {
        addSourceFile = value;
        return this;
    }

    public TestSync setPrimaryKey(String... columns) {
        primaryKey = List.of(columns);
        return this;
    }

    public TestSync setOnSchemaChange(OnSchemaChange policy) {
        onSchemaChange = policy;
        return this;
    }

    public TestSync setOnFileChange(OnFileChange policy) {
        onFileChange = policy;
        return this;
    }

    public TestSync setOnBadRecord(OnBadRecord policy) {
        onBadRecord = policy;
        return this;
    }

    public TestSync setOnBadFile(OnBadFile policy) {
        onBadFile = policy;
        return this;
    }

    /** Returns the identity of a run that supersedes all earlier ones. */
    public RunIdentity createNextRun() {
        return new RunIdentity("series", ++runCount, "spec", null, null);
    }

    /** Returns the identity of the next run, with {@code request} as the value of the full refresh annotation. */
    public RunIdentity createNextRefresh(String request) {
        return new RunIdentity("series", ++runCount, "spec", null, request);
    }

    /** Executes the next run. See {@link #run(RunIdentity, Shard)}. */
    public Result run() {
        return run(createNextRun());
    }

    public Result run(RunIdentity identity) {
        return run(identity, Shard.UNSHARDED);
    }

    /** Executes one worker of the run {@code identity}. To repeat an identity is to retry its Job. */
    public Result run(RunIdentity identity, Shard shard) {
        LoadProgress progress = LoadFixtures.createProgress(identity, shard);
        Failure failure = catchThrowableOfType(
                Failure.class,
                () -> new StreamLoader(
                                source,
                                destination,
                                createPolicy(),
                                SourcePolicy.DEFAULT,
                                new CommittedRuns.StreamRun("sync", "stream", identity),
                                shard,
                                progress,
                                WorkerContext.create())
                        .run());
        return new Result(progress.createReport("stream", failure), failure);
    }

    private LoadPolicy createPolicy() {
        boolean isIncremental = incremental && mode != Mode.REPLACE;
        return new LoadPolicy(
                new ColumnRules(
                        List.copyOf(declaredColumns),
                        undeclaredPolicy,
                        TypeInference.Preference.FLOAT,
                        ColumnRules.AllNullColumnPolicy.KEEP,
                        ZoneOffset.UTC,
                        false),
                new LoadPolicy.WriteOptions(mode, isIncremental, allowEmpty, primaryKey, null, null),
                onSchemaChange,
                onFileChange,
                onBadRecord,
                "_corrupt_record",
                onBadFile,
                addSourceFile && isIncremental && mode == Mode.APPEND && source.getDataset() instanceof FileDataset,
                List.of(declaredColumns, undeclaredPolicy, mode, onSchemaChange, onBadRecord, allowEmpty)
                        .toString());
    }

    /** The outcome of one worker. {@code failure} is null if it succeeded. */
    public record Result(StreamReport report, @Nullable Failure failure) {
        public StreamReport assertSucceeded() {
            if (failure != null) {
                throw new AssertionError("The run failed with " + failure.getErrorCode(), failure);
            }
            return report;
        }

        public StreamReport assertFailed(ErrorCode expectedCode, String... messageParts) {
            assertThat(report.errorCode()).as("the error code of %s", report).isEqualTo(expectedCode);
            Stream.of(messageParts).forEach(part -> assertThat(report.message()).contains(part));
            return report;
        }
    }
}
