package dev.lakeferry.format.json;

import dev.lakeferry.data.json.JsonWriter;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.format.SequentialOutput;
import dev.lakeferry.format.StatelessEncoder;
import dev.lakeferry.io.ByteArrayBuilder;
import dev.lakeferry.io.RowRange;
import dev.lakeferry.io.compression.CompressionType;
import java.io.IOException;
import java.io.OutputStream;

/** Writes an object on each line, with a key for every column. */
public record JsonLinesEncoder(Schema schema, CompressionType codec) implements StatelessEncoder<ByteArrayBuilder> {
    @Override
    public ByteArrayBuilder encode(RowRange rows) throws IOException {
        ByteArrayBuilder out = rows.allocateBuffer(3);
        JsonWriter.writeLinesInBulk(schema, rows.columns(), rows.from(), rows.to(), out);
        return out;
    }

    @Override
    public Output<ByteArrayBuilder> open(OutputStream out) throws IOException {
        return new SequentialOutput(out, codec);
    }
}
