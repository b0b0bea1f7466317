package dev.lakeferry.microbench;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.SizeStatistics;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.statistics.geospatial.GeospatialStatistics;
import org.jspecify.annotations.Nullable;

/** Keeps the pages that parquet-java writes for one column, since its own page store needs Hadoop. */
final class InMemoryPages implements PageWriter {
    private final List<DataPage> pages = new ArrayList<>();
    private @Nullable DictionaryPage dictionary;

    @Override
    public void writePage(
            BytesInput bytes,
            int valueCount,
            int rowCount,
            Statistics<?> statistics,
            SizeStatistics sizes,
            GeospatialStatistics geospatial,
            Encoding repetition,
            Encoding definition,
            Encoding values)
            throws IOException {
        writePage(bytes, valueCount, rowCount, statistics, repetition, definition, values);
    }

    @Override
    public void writePage(
            BytesInput bytes,
            int valueCount,
            int rowCount,
            Statistics<?> statistics,
            Encoding repetition,
            Encoding definition,
            Encoding values)
            throws IOException {
        ByteArrayOutputStream copy = new ByteArrayOutputStream((int) bytes.size());
        bytes.writeAllTo(copy);
        pages.add(new DataPageV1(
                BytesInput.from(copy.toByteArray()),
                valueCount,
                copy.size(),
                statistics,
                repetition,
                definition,
                values));
    }

    @Override
    @SuppressWarnings("deprecation") // The interface requires it.
    public void writePage(
            BytesInput bytes,
            int valueCount,
            Statistics<?> statistics,
            Encoding repetition,
            Encoding definition,
            Encoding values)
            throws IOException {
        writePage(bytes, valueCount, valueCount, statistics, repetition, definition, values);
    }

    @Override
    public void writePageV2(
            int rowCount,
            int nullCount,
            int valueCount,
            BytesInput repetitions,
            BytesInput definitions,
            Encoding encoding,
            BytesInput data,
            Statistics<?> statistics) {
        throw new UnsupportedOperationException("The benchmark writes version 1 pages");
    }

    @Override
    public void writeDictionaryPage(DictionaryPage page) throws IOException {
        dictionary = page.copy();
    }

    @Override
    public long getMemSize() {
        return 0;
    }

    @Override
    public long allocatedSize() {
        return 0;
    }

    @Override
    public String memUsageString(String prefix) {
        return prefix;
    }

    PageReader openReader() {
        Iterator<DataPage> remainingPages = pages.iterator();
        return new PageReader() {
            @Override
            public @Nullable DictionaryPage readDictionaryPage() {
                return dictionary;
            }

            @Override
            public long getTotalValueCount() {
                return SampleTable.ROW_COUNT;
            }

            @Override
            public DataPage readPage() {
                return remainingPages.next();
            }
        };
    }
}
