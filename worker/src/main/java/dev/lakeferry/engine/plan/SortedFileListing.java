package dev.lakeferry.engine.plan;

import dev.lakeferry.io.temp.SpillableSortedMap;
import dev.lakeferry.io.temp.TempStorage;
import dev.lakeferry.spi.source.SourceItem;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** A whole listing, sorted by modified time and then by name, so that a merge applies later files later. */
final class SortedFileListing implements Iterator<List<SourceItem>>, AutoCloseable {
    private static final int PAGE_SIZE = 1000;

    private final SpillableSortedMap sorted;
    private final Iterator<Map.Entry<String, String>> files;

    SortedFileListing(Iterator<List<SourceItem>> pages, TempStorage tempStorage) {
        this.sorted = new SpillableSortedMap(tempStorage);
        pages.forEachRemaining(page -> page.forEach(file -> sorted.put(
                // With the sign bit flipped, the digits of times before 1970 sort first.
                HexFormat.of().toHexDigits(file.modified().getEpochSecond() ^ Long.MIN_VALUE)
                        + HexFormat.of().toHexDigits(file.modified().get(ChronoField.NANO_OF_SECOND))
                        + file.name(),
                String.join(
                        "\n",
                        file.version(),
                        Long.toString(file.size()),
                        file.modified().toString(),
                        file.name()))));
        files = sorted.getEntries().iterator();
    }

    @Override
    public boolean hasNext() {
        return files.hasNext();
    }

    @Override
    public List<SourceItem> next() {
        List<SourceItem> page = new ArrayList<>();
        while (page.size() < PAGE_SIZE && files.hasNext()) {
            String[] parts = files.next().getValue().split("\n", 4);
            page.add(new SourceItem(parts[3], parts[0], Long.parseLong(parts[1]), Instant.parse(parts[2])));
        }
        return page;
    }

    @Override
    public void close() {
        sorted.close();
    }
}
