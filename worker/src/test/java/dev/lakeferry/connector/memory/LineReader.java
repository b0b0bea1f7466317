package dev.lakeferry.connector.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.data.AllocationGate;
import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.BytesVector;
import java.util.List;

/**
 * Reads comma-separated lines as untyped text. An empty field is NULL, and a line with the wrong number of fields is a bad record.
 * Each batch has one row, so that a test needs few rows to exceed the sample of the type inference.
 */
final class LineReader implements BatchReader {
    private final SourceProperties properties;
    private final List<String> header;
    private final Schema schema;
    private final List<String> lines;
    private final AllocationGate allocationGate;
    private int lineIndex;

    /** Reads {@code lines} from {@code startIndex}, which must be at least 1 because the first line is the header. */
    LineReader(SourceProperties properties, List<String> lines, int startIndex, ReadOptions options) {
        this.properties = properties;
        this.header = splitFields(lines.getFirst());
        this.schema = new Schema(header.stream()
                .filter(options.columnFilter())
                .map(Column::ofText)
                .toList());
        this.lines = lines;
        this.allocationGate = options.allocationGate();
        this.lineIndex = startIndex;
    }

    private static List<String> splitFields(String line) {
        return List.of(line.split(",", -1));
    }

    @Override
    public Schema getSchema() {
        return schema;
    }

    @Override
    public SourceProperties getSourceProperties() {
        return properties;
    }

    @Override
    public boolean read(Batch batch) {
        batch.clear();
        if (lineIndex == lines.size()) {
            return false;
        }
        String line = lines.get(lineIndex++);
        allocationGate.awaitMemory(line.length());
        List<String> fields = splitFields(line);
        for (int column = 0; column < schema.size(); column++) {
            int fieldIndex = header.indexOf(schema.getColumn(column).name());
            if (fieldIndex >= fields.size() || fields.get(fieldIndex).isEmpty()) {
                batch.getVector(column).setNull(0);
            } else {
                ((BytesVector) batch.getVector(column)).put(0, fields.get(fieldIndex));
            }
        }
        if (fields.size() != header.size()) {
            batch.rejectRow(0, "the row has %d fields, expected %d".formatted(fields.size(), header.size()));
        }
        byte[] rawRecord = line.getBytes(UTF_8);
        batch.putRawRecord(0, rawRecord, 0, rawRecord.length);
        batch.setSourcePosition(0, lineIndex);
        batch.setRowCount(1);
        return true;
    }

    @Override
    public void close() {}
}
