package dev.lakeferry.format.parquet.write;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;

/** A compressed row group, which can be written once, at any offset of a file with its schema. */
public final class EncodedRowGroup {
    private final List<ColumnMetaData> chunks;
    private final PageStore pages;
    private final int rowCount;

    EncodedRowGroup(List<ColumnMetaData> chunks, PageStore pages, int rowCount) {
        this.pages = pages;
        this.chunks = chunks;
        this.rowCount = rowCount;
    }

    public int getRowCount() {
        return rowCount;
    }

    long getStoredBytes() {
        return chunks.stream()
                .mapToLong(ColumnMetaData::getTotal_compressed_size)
                .sum();
    }

    /** Writes the row group at the file offset {@code start}, and returns its entry for the footer. */
    RowGroup writeTo(OutputStream out, long start) throws IOException {
        pages.drainTo(out);
        List<ColumnChunk> columns = new ArrayList<>();
        long position = start;
        long uncompressedSize = 0;
        for (ColumnMetaData metadata : chunks) {
            metadata.setData_page_offset(position + metadata.getData_page_offset());
            if (metadata.isSetDictionary_page_offset()) {
                metadata.setDictionary_page_offset(position);
            }

            position += metadata.getTotal_compressed_size();
            uncompressedSize += metadata.getTotal_uncompressed_size();
            columns.add(new ColumnChunk(0).setMeta_data(metadata));
        }
        return new RowGroup(columns, uncompressedSize, rowCount)
                .setFile_offset(start)
                .setTotal_compressed_size(position - start);
    }
}
