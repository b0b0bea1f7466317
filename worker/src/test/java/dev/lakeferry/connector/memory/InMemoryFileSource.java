package dev.lakeferry.connector.memory;

import dev.lakeferry.common.Digests;
import dev.lakeferry.spi.ledger.Checkpoint;
import dev.lakeferry.spi.source.FileChangedException;
import dev.lakeferry.spi.source.FileDataset;
import dev.lakeferry.spi.source.LedgerLookup;
import dev.lakeferry.spi.source.ScanOptions;
import dev.lakeferry.spi.source.SourceCapabilities;
import dev.lakeferry.spi.source.SourceItem;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** Files below {@code in/}, listed by name. Each write creates a new version, which is modified later than all others. */
public final class InMemoryFileSource extends InMemorySource implements FileDataset {
    private static final int PAGE_SIZE = 100;

    private record FileVersion(SourceItem item, List<String> lines) {}

    private final NavigableMap<String, FileVersion> files = new ConcurrentSkipListMap<>();
    private long versionCount;

    /** Creates or overwrites the file {@code in/PATH}. The first of {@code lines} is the header. */
    public void putFile(String path, String... lines) {
        String name = getRoot() + path;
        versionCount++;
        SourceItem item = new SourceItem(
                name, "v" + versionCount, String.join("\n", lines).length(), Instant.ofEpochSecond(versionCount));
        files.put(name, new FileVersion(item, List.of(lines)));
    }

    public void deleteFile(String path) {
        files.remove(getRoot() + path);
    }

    @Override
    List<String> getLines(SourceItem item) {
        FileVersion current = files.get(item.name());
        if (current == null || !current.item.isSameVersion(item)) {
            throw new FileChangedException(item.name());
        }
        return current.lines;
    }

    @Override
    Checkpoint createCheckpoint(SourceItem item) {
        return new Checkpoint(item.size(), Digests.computeJsonDigest(getLines(item)), null);
    }

    @Override
    public String getRoot() {
        return "in/";
    }

    @Override
    public SourceCapabilities getCapabilities() {
        return SourceCapabilities.FILES;
    }

    @Override
    public FileDataset getDataset() {
        return this;
    }

    @Override
    public Iterator<List<SourceItem>> enumerateItems(LedgerLookup ledger, ScanOptions options) {
        return streamFiles().gather(Gatherers.windowFixed(PAGE_SIZE)).toList().iterator();
    }

    @Override
    public Stream<SourceItem> streamFiles() {
        return files.values().stream().map(FileVersion::item);
    }

    @Override
    public boolean selectsFile(String name, Instant modified) {
        return name.startsWith(getRoot());
    }

    @Override
    public boolean hasFile(String name) {
        return files.containsKey(name);
    }

    @Override
    public boolean defersFiles() {
        return false;
    }

    @Override
    public Stream<SourceItem> streamDeferredFiles() {
        return Stream.empty();
    }

    @Override
    public boolean matchesStoredChecksum(SourceItem file, Checkpoint checkpoint) {
        return createCheckpoint(file).equals(checkpoint);
    }
}
