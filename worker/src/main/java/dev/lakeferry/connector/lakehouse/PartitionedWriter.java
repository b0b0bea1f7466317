package dev.lakeferry.connector.lakehouse;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.data.schema.Constraint;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.Vector;
import dev.lakeferry.io.ByteArrayBuilder;
import dev.lakeferry.io.RowRange;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.io.sort.BatchBuilder;
import dev.lakeferry.io.sort.ExternalSorter;
import dev.lakeferry.io.sort.RowCodec;
import dev.lakeferry.spi.destination.BatchEncoder;
import dev.lakeferry.spi.destination.BatchWriter;
import dev.lakeferry.spi.destination.FragmentSink;
import dev.lakeferry.spi.destination.PerBatchEncoder;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows into the files of their partitions. Only one file is open at a time, so memory does not grow with the
 * partition count; rows of other partitions are sorted on disk and written at the end. Not thread-safe.
 */
public final class PartitionedWriter implements AutoCloseable {
    private static final int MAX_PARTITIONS = 100_000;
    private static final int NO_PARTITION = -1;

    private final LakehouseTable table;
    private final Schema schema;
    private final StagedDataFiles files;
    private final int[] partitionColumns;
    private final int[] requiredColumns;
    private final Map<ByteBuffer, Integer> partitionIds = new HashMap<>();

    private final ByteArrayBuilder buffer = new ByteArrayBuilder(0);
    private final ExternalSorter spilledRows;
    private final DataFileWriter fileWriter;
    private int openPartition = NO_PARTITION;
    private boolean maySwitchPartition = true;

    public PartitionedWriter(LakehouseTable table, StagedDataFiles files, WorkerContext workerContext) {
        this.spilledRows = new ExternalSorter(workerContext);
        this.table = table;
        this.schema = table.getSchema();
        this.fileWriter = table.createFileWriter(files);
        this.files = files;
        this.requiredColumns = Arrays.stream(schema.getColumnIndexes())
                .filter(column -> schema.getColumn(column).constraints().contains(Constraint.NotNull.OF_TABLE))
                .toArray();
        this.partitionColumns =
                table.getPartitionIndexes().stream().mapToInt(Integer::intValue).toArray();
    }

    /** Signals that many of the next rows share a partition, so the writer should switch to that partition's file. */
    public void allowPartitionSwitch() {
        maySwitchPartition = true;
    }

    /** Creates an encoder that appends rows. Without partitions, it encodes them on its own thread. Any thread can call this. */
    public BatchEncoder createEncoder() {
        if (partitionColumns.length > 0) {
            return new PerBatchEncoder(this::createBatchWriter);
        }
        BatchEncoder encoder = fileWriter.createEncoder();
        return new BatchEncoder() {
            @Override
            public void append(Batch batch, FragmentSink sink) {
                if (requiredColumns.length > 0) {
                    checkNotNullColumns(
                            RowRange.createProjection(batch.getSchema(), schema).apply(batch));
                }
                encoder.append(batch, sink);
            }

            @Override
            public void flush(FragmentSink sink) {
                encoder.flush(sink);
            }
        };
    }

    /** Returns how many source bytes an encoder should get before it is flushed, if that affects the files. */
    public OptionalLong getPreferredInputBytes() {
        return partitionColumns.length > 0 ? OptionalLong.empty() : fileWriter.getPreferredInputBytes();
    }

    private BatchWriter createBatchWriter(Schema inputSchema) {
        Function<Batch, RowRange> addMissingColumns = RowRange.createProjection(inputSchema, schema);
        return new BatchWriter() {
            private @Nullable RowRange rows;

            @Override
            public void prepare(Batch batch) {
                rows = addMissingColumns.apply(batch);
            }

            @Override
            public void write() {
                PartitionedWriter.this.write(requireNonNull(rows));
            }
        };
    }

    /** The rows have all of the table's columns. */
    public void write(RowRange rows) {
        if (rows.getRowCount() == 0) {
            return;
        }
        checkNotNullColumns(rows);
        int[] rowPartitions = new int[partitionColumns.length == 0 ? 1 : rows.getRowCount()];
        Arrays.setAll(rowPartitions, i -> getPartitionId(rows, rows.from() + i));
        if (Arrays.stream(rowPartitions).allMatch(partitionId -> partitionId == rowPartitions[0])
                && (maySwitchPartition || rowPartitions[0] == openPartition)) {
            maySwitchPartition = false;
            switchToPartition(rowPartitions[0]);
            fileWriter.write(rows);
            return;
        }
        for (int i = 0; i < rowPartitions.length; i++) {
            buffer.setLength(0);
            RowCodec.write(rows.columns(), rows.from() + i, buffer);
            spilledRows.add(rowPartitions[i], buffer);
        }
    }

    /** Checks the NOT NULL columns that the source lacks. The engine has already checked those that it has. */
    private void checkNotNullColumns(RowRange rows) {
        for (int column : requiredColumns) {
            if (rows.columns().get(column).hasNulls(rows.from(), rows.to())) {
                throw new Failure.BadData(
                        ErrorCode.ROWS_REJECTED,
                        "the table %s rejected the rows. They lack the column '%s', which is NOT NULL"
                                .formatted(
                                        table.getName(),
                                        schema.getColumn(column).name()));
            }
        }
    }

    private int getPartitionId(RowRange rows, int row) {
        buffer.setLength(0);
        for (int column : partitionColumns) {
            RowCodec.write(rows.columns().get(column), row, buffer);
        }
        Integer existingId = partitionIds.get(ByteBuffer.wrap(buffer.getArray(), 0, buffer.getLength()));
        if (existingId != null) {
            return existingId;
        }
        if (partitionIds.size() == MAX_PARTITIONS) {
            throw table.createFailure(
                    ErrorCode.INVALID_PARTITIONING,
                    "would get more than 100,000 partitions in one commit, which is the limit. Partition it by a column with fewer values");
        }
        int newId = partitionIds.size();
        partitionIds.put(ByteBuffer.wrap(Arrays.copyOf(buffer.getArray(), buffer.getLength())), newId);
        return newId;
    }

    private void switchToPartition(int partition) {
        if (partition != openPartition) {
            fileWriter.finishFile();
            openPartition = partition;
        }
    }

    /** Returns once all rows are in staged files. */
    public void finish() {
        BatchBuilder batchBuilder = new BatchBuilder(schema, fileWriter::write);
        List<Vector> vectors = batchBuilder.getBatch().getVectors();
        for (ExternalSorter.Cursor rows = spilledRows.openCursor(); rows.hasNext(); ) {
            if (rows.peekKey() != openPartition) {
                batchBuilder.flush();
                switchToPartition((int) rows.peekKey());
            }
            ByteBuffer row = rows.next();
            RowCodec.read(row, vectors, batchBuilder.appendRow(row.remaining()));
        }
        batchBuilder.flush();
        fileWriter.finishFile();
        files.awaitUploads(0);
    }

    @Override
    public void close() {
        spilledRows.close();
        fileWriter.close();
    }
}
