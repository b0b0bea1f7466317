package dev.lakeferry.connector.file.source;

import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import java.util.List;

/** Reads a zero-byte file, which has no rows in any format. Its writer may not have started yet. */
record EmptyFileReader(SourceProperties getSourceProperties) implements BatchReader {
    private static final Schema NO_COLUMNS = new Schema(List.of());

    @Override
    public Schema getSchema() {
        return NO_COLUMNS;
    }

    @Override
    public boolean read(Batch batch) {
        return false;
    }

    @Override
    public void close() {}
}
