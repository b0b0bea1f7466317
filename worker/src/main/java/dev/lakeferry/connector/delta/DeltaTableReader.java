package dev.lakeferry.connector.delta;

import dev.lakeferry.connector.delta.files.DeltaTable;
import dev.lakeferry.connector.delta.files.FileSlice;
import dev.lakeferry.connector.lakehouse.DataFileScanner;
import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.ResumePosition;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.parse.ValueFormat;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import java.util.Arrays;
import java.util.stream.Stream;

/** Reads the requested columns of some data files of a table. The offset of its position is the index of its split. */
final class DeltaTableReader implements BatchReader {
    private final SourceProperties sourceProperties;
    private final Schema schema;
    private final DataFileScanner scanner;
    private final int splitIndex;
    private long nextRowNumber;
    private boolean isFinished;
    private long bytesRead;

    DeltaTableReader(DeltaTable table, Stream<FileSlice> slices, int splitIndex, ReadOptions readOptions) {
        this.splitIndex = splitIndex;
        this.nextRowNumber = splitIndex == 0 ? 1 : ResumePosition.UNKNOWN_LINE;
        int[] columns = Arrays.stream(table.getSchema().getColumnIndexes())
                .filter(column -> readOptions
                        .columnFilter()
                        .test(table.getSchema().getColumn(column).name()))
                .toArray();
        this.sourceProperties = new SourceProperties(table.getName(), null, ValueFormat.DEFAULT);
        this.schema = new Schema(table.getSchema().selectColumns(columns).columns().stream()
                .map(column -> Column.of(column.name(), column.type()))
                .toList());
        this.scanner = new DataFileScanner(
                columns,
                slices.map(slice -> table.toDataFile(slice, readOptions.allocationGate())),
                table.workerContext().executor());
    }

    @Override
    public boolean read(Batch batch) {
        while (!scanner.read(batch)) {
            if (!scanner.nextFile()) {
                isFinished = true;
                return false;
            }
            bytesRead += scanner.getCurrentFile().getSize();
        }
        batch.numberRowsInBulk(nextRowNumber);
        nextRowNumber += batch.getRowCount();
        return true;
    }

    @Override
    public ResumePosition getResumePosition() {
        return new ResumePosition(splitIndex + (isFinished ? 1 : 0), nextRowNumber);
    }

    long getBytesRead() {
        return bytesRead;
    }

    @Override
    public Schema getSchema() {
        return schema;
    }

    @Override
    public SourceProperties getSourceProperties() {
        return sourceProperties;
    }

    @Override
    public void close() {
        scanner.close();
    }
}
