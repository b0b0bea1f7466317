package dev.lakeferry.connector.delta.files;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.error.SourceLocation;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.connector.delta.log.AddFileEntry;
import dev.lakeferry.connector.delta.log.TableLocation;
import dev.lakeferry.connector.delta.log.TableSchema;
import dev.lakeferry.connector.file.source.SeekableFile;
import dev.lakeferry.connector.lakehouse.DataFileReader;
import dev.lakeferry.data.AllocationGate;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.convert.TypeConversion;
import dev.lakeferry.data.parse.ValueFormat;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.Vector;
import dev.lakeferry.format.parquet.ParquetFile;
import dev.lakeferry.format.parquet.ParquetReader;
import dev.lakeferry.io.FormatException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads selected columns of the live rows of a data file, converted to the table's types. */
final class DeltaFileReader implements DataFileReader {
    /**
     * The source of one output column. If {@code fileIndex} is negative, every row gets {@code constant}, which may be
     * NULL.
     */
    private record ColumnSource(int fileIndex, Vector constant, ValueConverter converter, DataType readType) {}

    private final TableLocation location;
    private final AddFileEntry file;
    private final String name;
    private final SeekableFile seekableFile;
    private final ParquetReader parquetReader;
    private final List<ColumnSource> columnSources = new ArrayList<>();
    private @Nullable Batch decoded;
    private @Nullable LongPredicate isDeleted;

    /** Reads the footer. Any thread can call this. */
    DeltaFileReader(DeltaTable table, int[] columns, FileSlice slice, AllocationGate allocationGate) {
        this.location = table.location();
        this.file = slice.entry();
        TableSchema schema = table.schema();
        FileSlice.Metadata metadata = requireNonNullElseGet(slice.sharedMetadata(), FileSlice.Metadata::new);
        String path = file.getPath();
        this.name = location.store().getRoot() + path;
        this.seekableFile = SeekableFile.open(
                location.store(),
                metadata.getObject(() -> location.store()
                        .find(path)
                        .orElseThrow(() -> location.createFailure(
                                ErrorCode.DELTA_TABLE_UNREADABLE,
                                "lists the file %s, which is missing. Restore it, or run FSCK REPAIR TABLE"
                                        .formatted(name)))),
                table.workerContext());
        Set<String> requestedNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        Arrays.stream(columns)
                .filter(column -> !schema.partitionIndexes().contains(column))
                .forEach(column ->
                        requestedNames.add(schema.physical().get(column).name()));
        this.parquetReader = metadata.getParquetFile(() -> ParquetFile.openByIds(
                        new SourceProperties(name, FileFormat.PARQUET, ValueFormat.DEFAULT),
                        seekableFile.getInput(),
                        schema.namesById(),
                        table.workerContext()))
                .openRange(
                        seekableFile.getInput(),
                        ReadOptions.of(requestedNames::contains).withAllocationGate(allocationGate),
                        slice.start(),
                        slice.end());
        DataType.Struct fileSchema = parquetReader.getSchema().toStruct();
        for (int column : columns) {
            DataType.Field field = schema.physical().get(column);
            int fileIndex = fileSchema.indexOf(field.name());
            Column logicalColumn = schema.logical().getColumn(column);
            // A timestamp without a time zone has the same microseconds if it is stored as UTC.
            DataType currentType =
                    logicalColumn.type() == DataType.Scalar.TIMESTAMP ? logicalColumn.type() : field.type();
            // The converter widens nested values, because only the current schema has their physical field names.
            DataType type = field.type() instanceof DataType.Nested
                    ? field.type()
                    : schema.previousTypes().getOrDefault(logicalColumn.name(), currentType);
            Optional<String> constant = schema.partitionIndexes().contains(column)
                    ? file.findPartitionValue(field.name())
                    : Optional.empty();
            columnSources.add(new ColumnSource(
                    fileIndex,
                    translateFormatErrors(() -> PartitionValues.parse(type, constant)),
                    ValueConverter.between(
                            fileIndex < 0
                                    ? type
                                    : fileSchema.fields().get(fileIndex).type(),
                            type),
                    type));
        }
    }

    @Override
    public boolean read(Batch output) {

        if (decoded == null || decoded.getCapacity() != output.getCapacity()) {
            decoded = new Batch(parquetReader.getSchema(), output.getCapacity());
        }
        Batch input = decoded;
        if (!parquetReader.read(input)) {
            return false;
        }
        if (isDeleted == null) {
            isDeleted = file.loadDeletedRows().orElse(_ -> false);
        }
        LongPredicate isDeletedRow = isDeleted;
        int[] liveRows = new int[input.getRowCount()];
        int liveCount = 0;
        for (int row = 0; row < input.getRowCount(); row++) {
            if (!isDeletedRow.test(input.getSourcePosition(row) - 1)) {
                liveRows[liveCount++] = row;
            }
            if (input.getRejectionReason(row) != null) {
                throw new Failure.BadData(ErrorCode.MALFORMED_RECORD, requireNonNull(input.getRejectionReason(row)))
                        .withLocation(SourceLocation.of(name)
                                .withPosition(SourceLocation.Unit.RECORD, input.getSourcePosition(row)));
            }
        }
        output.clear();
        output.setRowCount(liveCount);
        return translateFormatErrors(() -> copyLiveRowsInBulk(input, liveRows, output));
    }

    private boolean copyLiveRowsInBulk(Batch input, int[] liveRows, Batch output) {
        for (int i = 0; i < columnSources.size(); i++) {
            ColumnSource columnSource = columnSources.get(i);
            Vector values =
                    columnSource.fileIndex < 0 ? columnSource.constant : input.getVector(columnSource.fileIndex);
            Column column = output.getSchema().getColumn(i);
            boolean isConverted =
                    !(column.type() instanceof DataType.Nested) && !columnSource.readType.equals(column.type());
            Vector target = isConverted ? Vector.of(columnSource.readType, output.getRowCount()) : output.getVector(i);
            if (columnSource.fileIndex >= 0 && output.getRowCount() == input.getRowCount()) {
                columnSource.converter.copyRowsInBulk(values, target, output.getRowCount());
            } else {
                for (int row = 0; row < output.getRowCount(); row++) {
                    columnSource.converter.copyOrNull(
                            values, columnSource.fileIndex < 0 ? 0 : liveRows[row], target, row);
                }
            }
            if (isConverted) {
                convertColumn(columnSource.readType, target, column, output.getVector(i), output.getRowCount());
            }
        }
        return true;
    }

    /** Converted text shares its input's memory. The result is copied, because a merge overwrites single rows of it. */
    private static void convertColumn(DataType storedType, Vector values, Column column, Vector output, int rowCount) {
        Vector converted = Vector.of(column.type(), rowCount);
        if (!TypeConversion.convertValues(storedType, values, column.type(), converted, rowCount)) {
            throw new FormatException(
                    ErrorCode.DELTA_TABLE_UNREADABLE,
                    "a value of column '%s' would change as %s".formatted(column.name(), column.type()));
        }
        ValueConverter converter = ValueConverter.between(column.type(), column.type());
        for (int row = 0; row < rowCount; row++) {
            converter.copyOrNull(converted, row, output, row);
        }
    }

    private <T> T translateFormatErrors(Supplier<T> action) {
        try {
            return action.get();
        } catch (FormatException e) {
            throw location.createFailure(
                    ErrorCode.DELTA_TABLE_UNREADABLE,
                    "has a data file that does not match its schema, %s: %s".formatted(name, e.getMessage()),
                    e);
        }
    }

    @Override
    public void close() {
        seekableFile.close();
    }
}
