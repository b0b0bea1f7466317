package dev.lakeferry.connector.file.destination;

import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.json.JsonWriter;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.LongVector;
import dev.lakeferry.data.vector.StructVector;
import dev.lakeferry.data.vector.UuidVector;
import dev.lakeferry.data.vector.Vector;
import dev.lakeferry.format.FileEncoder;
import dev.lakeferry.io.RowRange;
import dev.lakeferry.ledger.commitlog.CommitHeader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** Puts the metadata of Airbyte's file destinations before each row. */
final class AirbyteEnvelope {
    static final int METADATA_COLUMN_COUNT = 4;

    private static final SecureRandom RANDOM = new SecureRandom();

    private final Schema dataSchema;
    private final boolean isNested;
    private final CommitHeader header;
    private final Schema schema;

    AirbyteEnvelope(Schema dataSchema, OutputFormat format, CommitHeader header) {
        this.dataSchema = dataSchema;
        this.isNested = format.envelope() == OutputFormat.Envelope.NESTED;
        this.header = header;
        // Airbyte's JSONL has these numbers in quotes.
        DataType numberType = format.format() == FileFormat.JSONL ? Scalar.STRING : Scalar.INT64;
        List<Column> columns = new ArrayList<>(List.of(
                Column.of("_airbyte_raw_id", Scalar.UUID), Column.of("_airbyte_extracted_at", numberType),
                Column.of("_airbyte_generation_id", numberType), Column.of("_airbyte_meta", Scalar.JSON)));
        List<String> metadata = new Schema(columns).getColumnNames();
        if (!isNested && dataSchema.getColumnNames().stream().anyMatch(metadata::contains)) {
            throw new Failure.Misconfigured(
                    ErrorCode.RESERVED_COLUMN_NAME,
                    "the rows already have some of the columns %s. Rename those in spec.columns, or use no envelope"
                            .formatted(metadata));
        }
        columns.addAll(isNested ? List.of(Column.of("_airbyte_data", Scalar.JSON)) : dataSchema.columns());
        this.schema = new Schema(columns);
    }

    Schema getSchema() {
        return schema;
    }

    <C> FileEncoder<C> wrapEncoder(FileEncoder<C> delegate) {
        return new FileEncoder<>() {
            @Override
            public ChunkBuilder<C> createChunkBuilder(long maxChunkBytes) {
                ChunkBuilder<C> builder = delegate.createChunkBuilder(maxChunkBytes);
                return new ChunkBuilder<>() {
                    @Override
                    public void append(RowRange rows, ChunkSink<C> sink) throws IOException {
                        builder.append(addMetadata(rows), sink);
                    }

                    @Override
                    public void flush(ChunkSink<C> sink) throws IOException {
                        builder.flush(sink);
                    }
                };
            }

            @Override
            public OptionalLong getPreferredInputBytes() {
                return delegate.getPreferredInputBytes();
            }

            @Override
            public Output<C> open(OutputStream out) throws IOException {
                return delegate.open(out);
            }
        };
    }

    private RowRange addMetadata(RowRange rows) {
        BytesVector meta = new BytesVector(rows.to());
        meta.fillInBulk("{\"changes\":[],\"sync_id\":" + header.runs() + "}", rows.to());
        List<Vector> columns = new ArrayList<>(List.of(
                generateRandomIdsInBulk(rows),
                createConstantVector(header.toInstant().toEpochMilli(), rows),
                createConstantVector(header.generation(), rows),
                meta));
        columns.addAll(isNested ? List.of(encodeRowsAsJsonInBulk(rows)) : rows.columns());
        return new RowRange(columns, rows.from(), rows.to());
    }

    /** Generates a version 4 UUID for each row. */
    private static Vector generateRandomIdsInBulk(RowRange rows) {
        UuidVector ids = (UuidVector) Vector.of(Scalar.UUID, rows.to());
        ByteBuffer random = ByteBuffer.allocate(2 * Long.BYTES * rows.getRowCount());
        RANDOM.nextBytes(random.array());
        for (int row = rows.from(); row < rows.to(); row++) {
            ids.set(row, (random.getLong() & ~0xF000L) | 0x4000L, (random.getLong() >>> 2) | Long.MIN_VALUE);
        }
        return ids;
    }

    private Vector createConstantVector(long value, RowRange rows) {
        Vector vector = Vector.of(schema.getColumn(1).type(), rows.to());
        if (vector instanceof BytesVector text) {
            text.fillInBulk(Long.toString(value), rows.to());
        } else {
            IntStream.range(rows.from(), rows.to()).forEach(row -> ((LongVector) vector).set(row, value));
        }
        return vector;
    }

    private Vector encodeRowsAsJsonInBulk(RowRange rows) {
        BytesVector objects = new BytesVector(rows.to());
        StructVector rowStruct = new StructVector(rows.columns(), rows.to());
        DataType type = dataSchema.toStruct();
        JsonWriter json = new JsonWriter();
        for (int row = rows.from(); row < rows.to(); row++) {
            json.put(type, rowStruct, row, objects, row);
        }
        return objects;
    }
}
