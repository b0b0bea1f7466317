package dev.lakeferry.connector.delta.log;

import dev.lakeferry.data.schema.Column;
import io.delta.kernel.TableManager;
import io.delta.kernel.exceptions.TableNotFoundException;
import io.delta.kernel.internal.SnapshotImpl;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;

/** The log of one Delta table, which need not exist yet. Not thread-safe. */
public final class DeltaLog {
    private final KernelEngine engine;
    private final InstantSource clock;

    public DeltaLog(TableLocation location, InstantSource clock) {
        this.clock = clock;
        this.engine = new KernelEngine(location, new ObjectStoreFileIo(location));
    }

    public Optional<DeltaSnapshot> loadLatestSnapshot() {
        return engine.callKernel(() -> {
            try {
                return Optional.of(new DeltaSnapshot(engine, (SnapshotImpl)
                        TableManager.loadSnapshot(ObjectStoreFileIo.ROOT).build(engine)));
            } catch (TableNotFoundException e) {
                return Optional.empty();
            }
        });
    }

    /** Returns the metadata of a new table, without committing it. */
    public DeltaTableMetadata createTableMetadata(
            List<Column> columns, List<String> partitionBy, ReaderVersionPolicy readerPolicy) {
        return engine.callKernel(
                () -> DeltaTableMetadata.ofNewTable(engine, columns, partitionBy, readerPolicy, clock));
    }
}
