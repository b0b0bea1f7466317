package dev.lakeferry.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.common.type.SchemaLimits;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.format.FileEncoder;
import dev.lakeferry.format.csv.FlatCsvEncoder.Cell;
import dev.lakeferry.io.ByteArrayBuilder;
import dev.lakeferry.io.FormatLimits;
import dev.lakeferry.io.RowRange;
import dev.lakeferry.io.temp.TempFile;
import dev.lakeferry.io.temp.TempStorage;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** One output file of a {@link FlatCsvEncoder}. Its size is estimated from its uncompressed text. */
final class FlatCsvOutput implements FileEncoder.Output<List<List<Cell>>> {
    private static final int END_OF_ROW = -1;

    /** A column of the file. */
    private record Field(int id, int column, String path) {}

    private final FlatCsvEncoder encoder;
    private final OutputStream out;
    private final TempFile tempFile;
    private final DataOutputStream tempOutput;
    private final Map<String, Field> fields = new LinkedHashMap<>();
    private final BitSet nonNullFields = new BitSet();
    private long rowCount;
    private long textBytes;

    FlatCsvOutput(FlatCsvEncoder encoder, OutputStream out, TempStorage tempStorage) {
        this.tempFile = tempStorage.createFile();
        this.tempOutput = new DataOutputStream(tempFile.openOutputStream());
        this.encoder = encoder;
        this.out = out;
    }

    @Override
    public void write(List<List<Cell>> chunk) throws IOException {
        for (List<Cell> row : chunk) {
            BitSet rowFields = new BitSet();
            for (Cell cell : row) {
                int id = fields.computeIfAbsent(cell.path(), path -> new Field(fields.size(), cell.column(), path)).id;
                if (cell.text() != null) {
                    requireUnsetField(id, rowFields, cell);
                    byte[] text = cell.text().getBytes(UTF_8);
                    tempOutput.writeInt(id);
                    tempOutput.writeInt(text.length);
                    tempOutput.write(text);
                    textBytes += text.length;
                    rowFields.set(id);
                }
            }
            tempOutput.writeInt(END_OF_ROW);
            nonNullFields.or(rowFields);
            rowCount++;
            if (fields.size() > SchemaLimits.MAX_COLUMNS) {
                throw new Failure.BadData(
                        ErrorCode.FLATTENING_FAILED,
                        "flattening produces more than 10,000 columns, which is the limit. Set flattening to None");
            }
        }
    }

    private static void requireUnsetField(int id, BitSet rowFields, Cell cell) {
        if (rowFields.get(id)) {
            throw new Failure.BadData(
                    ErrorCode.FLATTENING_FAILED,
                    "flattening gives a row two values for '%s'. Rename a column in spec.columns, or set flattening to None"
                            .formatted(cell.path()));
        }
    }

    @Override
    public boolean hasReachedSize(long size) {
        return textBytes + rowCount * fields.size() >= size;
    }

    @Override
    public void finish() throws IOException {
        TreeSet<String> paths = new TreeSet<>(fields.keySet());
        List<Field> header = fields.values().stream()
                .filter(field -> nonNullFields.get(field.id)
                        || !requireNonNullElse(paths.ceiling(field.path + "."), "")
                                .startsWith(field.path + "."))
                .sorted(Comparator.comparingInt(Field::column))
                .toList();
        int[] indexesById = new int[fields.size()];
        IntStream.range(0, header.size()).forEach(index -> indexesById[header.get(index).id] = index);
        // Only text needs formula escaping. A flattened field has no type, and is treated as text.
        Schema schema = new Schema(header.stream()
                .map(field -> Column.of(
                        field.path,
                        isNumber(encoder.schema().getColumn(field.column).type()) ? Scalar.JSON : Scalar.STRING))
                .toList());
        CsvEncoder csv = new CsvEncoder(schema, encoder.options(), encoder.codec());
        tempOutput.flush();
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(tempFile.openInputStream()));
                FileEncoder.Output<ByteArrayBuilder> file = csv.open(out)) {
            Batch batch = new Batch(schema);
            for (long writtenRows = 0; writtenRows < rowCount; writtenRows += batch.getRowCount()) {
                fillBatch(batch, in, indexesById, rowCount - writtenRows);
                file.write(csv.encode(new RowRange(batch.getVectors(), 0, batch.getRowCount())));
            }
            file.finish();
        }
    }

    private static boolean isNumber(DataType type) {
        return type != Scalar.STRING && type != Scalar.JSON && !(type instanceof DataType.Nested);
    }

    private static void fillBatch(Batch batch, DataInputStream in, int[] indexesById, long remainingRows)
            throws IOException {
        batch.clear();
        int row = 0;
        for (long bytes = 0;
                row < Math.min(remainingRows, batch.getCapacity()) && bytes < FormatLimits.TARGET_BATCH_BYTES;
                row++) {
            batch.setNull(row);
            for (int id = in.readInt(); id != END_OF_ROW; id = in.readInt()) {
                byte[] text = in.readNBytes(in.readInt());
                ((BytesVector) batch.getVector(indexesById[id])).put(row, text, 0, text.length);
                bytes += text.length;
            }
        }
        batch.setRowCount(row);
    }

    @Override
    public void close() {
        tempFile.close();
    }
}
