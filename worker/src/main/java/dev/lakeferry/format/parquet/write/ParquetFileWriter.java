package dev.lakeferry.format.parquet.write;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.format.FileEncoder;
import dev.lakeferry.io.ByteArrayBuilder;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/** Writes the row groups and the footer of one Parquet file. */
public final class ParquetFileWriter implements FileEncoder.Output<EncodedRowGroup> {
    private static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);

    /** Readers trust the bounds of strings only if they can parse this. */
    private static final String CREATED_BY = "lakeferry version %s (build release)"
            .formatted(requireNonNullElse(ParquetFileWriter.class.getPackage().getImplementationVersion(), "0.0.0"));

    private final SchemaElements schema;
    private final List<KeyValue> footerEntries;
    private final OutputStream out;
    private final List<RowGroup> writtenRowGroups = new ArrayList<>();
    private long position;

    ParquetFileWriter(SchemaElements schema, List<KeyValue> footerEntries, OutputStream out) throws IOException {
        this.schema = schema;
        this.footerEntries = footerEntries;
        this.out = out;
        out.write(MAGIC);
        position = MAGIC.length;
    }

    @Override
    public void write(EncodedRowGroup rowGroup) throws IOException {
        writtenRowGroups.add(rowGroup.writeTo(out, position));
        position += rowGroup.getStoredBytes();
    }

    /** A file is full if another row group like the last would take it further from {@code size} than it is now. */
    @Override
    public boolean hasReachedSize(long size) {
        return !writtenRowGroups.isEmpty()
                && position + writtenRowGroups.getLast().getTotal_compressed_size() / 2 >= size;
    }

    @Override
    public void finish() throws IOException {
        ByteArrayBuilder footer = new ByteArrayBuilder(0);
        Util.writeFileMetaData(
                new FileMetaData(
                                1,
                                schema.getElements(),
                                writtenRowGroups.stream()
                                        .mapToLong(RowGroup::getNum_rows)
                                        .sum(),
                                writtenRowGroups)
                        .setCreated_by(CREATED_BY)
                        .setKey_value_metadata(footerEntries.isEmpty() ? null : footerEntries)
                        .setColumn_orders(Collections.nCopies(
                                schema.getLeaves().size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder()))),
                footer);
        footer.writeNumber(footer.getLength(), Integer.BYTES);
        footer.write(MAGIC);
        footer.writeTo(out);
    }

    /** Returns the statistics of the non-repeated leaf columns. Call after {@link #finish}. */
    public List<ColumnStatistics> getColumnStatistics() {
        return IntStream.range(0, schema.getLeaves().size())
                .filter(leaf -> schema.getLeaves().get(leaf).maxRepetition() == 0)
                .mapToObj(leaf -> ColumnStatistics.of(
                        schema.getLeaves().get(leaf),
                        writtenRowGroups.stream()
                                .map(group -> requireNonNull(requireNonNull(group.getColumns())
                                        .get(leaf)
                                        .getMeta_data()))
                                .toList()))
                .toList();
    }
}
