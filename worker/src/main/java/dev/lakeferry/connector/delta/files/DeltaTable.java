package dev.lakeferry.connector.delta.files;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.connector.delta.log.DeltaSnapshot;
import dev.lakeferry.connector.delta.log.TableLocation;
import dev.lakeferry.connector.delta.log.TableSchema;
import dev.lakeferry.connector.lakehouse.DataFile;
import dev.lakeferry.connector.lakehouse.DataFileWriter;
import dev.lakeferry.connector.lakehouse.LakehouseTable;
import dev.lakeferry.connector.lakehouse.StagedDataFiles;
import dev.lakeferry.data.AllocationGate;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.io.context.WorkerContext;
import java.util.List;
import java.util.stream.Stream;

/** A Delta table whose data files are read and written with {@code schema}. */
public record DeltaTable(TableLocation location, TableSchema schema, WorkerContext workerContext)
        implements LakehouseTable {
    /** Returns the table with the schema that it has in {@code snapshot}. */
    public static DeltaTable of(TableLocation location, DeltaSnapshot snapshot, WorkerContext workerContext) {
        return new DeltaTable(location, snapshot.getTableMetadata().getSchema(), workerContext);
    }

    /** Returns the data files of {@code snapshot}, reading the log lazily. */
    public Stream<DataFile> streamFiles(DeltaSnapshot snapshot) {
        return snapshot.streamFiles().map(entry -> new DeltaDataFile(this, entry));
    }

    /** Returns {@code slice} as a file that can only be read. */
    public DataFile toDataFile(FileSlice slice, AllocationGate allocationGate) {
        return new DeltaDataFile(this, slice, allocationGate);
    }

    public StagedDataFiles createStagedFiles() {
        return new StagedDataFiles(
                getName(), location.store(), location.prefix(), location.getStagingDirectory(), workerContext);
    }

    @Override
    public String getName() {
        return location.getName();
    }

    @Override
    public Schema getSchema() {
        return schema.logical();
    }

    @Override
    public List<Integer> getPartitionIndexes() {
        return schema.partitionIndexes();
    }

    @Override
    public DataFileWriter createFileWriter(StagedDataFiles files) {
        return new DeltaFileWriter(schema, files, workerContext.memory());
    }

    @Override
    public Failure createFailure(ErrorCode errorCode, String problem) {
        return location.createFailure(errorCode, problem);
    }

    @Override
    public Failure createCorruptFileFailure(Failure.BadData cause) {
        return location.createFailure(
                ErrorCode.DELTA_TABLE_UNREADABLE,
                "has a corrupt file, which must be restored: " + cause.getMessage(),
                cause);
    }
}
