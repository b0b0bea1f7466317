package dev.lakeferry.connector.memory;

import static java.util.stream.Collectors.toMap;

import dev.lakeferry.api.stream.CursorStatus;
import dev.lakeferry.spi.ledger.Ledger;
import dev.lakeferry.spi.ledger.LedgerEntry;
import dev.lakeferry.spi.ledger.RejectedFile;
import dev.lakeferry.spi.source.SourceItem;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The ledger of an {@link InMemoryDestination}. */
final class InMemoryLedger implements Ledger {
    private final Map<String, LedgerEntry> entries = new HashMap<>();
    private final Map<String, RejectedFile> rejections = new HashMap<>();

    void addEntry(LedgerEntry entry) {
        entries.put(entry.file().name(), entry);
        rejections.remove(entry.file().name());
    }

    void clear() {
        entries.clear();
        rejections.clear();
    }

    @Override
    public Map<String, LedgerEntry> findEntries(List<String> itemNames) {
        return selectKeys(entries, itemNames);
    }

    @Override
    public Stream<LedgerEntry> scanEntries() {
        return List.copyOf(entries.values()).stream();
    }

    @Override
    public void recordRejectedFile(RejectedFile rejection) {
        rejections.put(rejection.file(), rejection);
    }

    @Override
    public Map<String, RejectedFile> findRejectedFiles(List<String> fileNames) {
        return selectKeys(rejections, fileNames);
    }

    @Override
    public CursorStatus getCursorStatus(String root) {
        List<SourceItem> files = scanEntries()
                .map(LedgerEntry::file)
                .filter(file -> file.name().startsWith(root))
                .sorted(Comparator.comparing(SourceItem::modified).thenComparing(SourceItem::name))
                .toList();
        return files.isEmpty()
                ? CursorStatus.ofFiles(0, null, null)
                : files.getLast().toCursorStatus(files.size(), root);
    }

    private static <T> Map<String, T> selectKeys(Map<String, T> map, List<String> keys) {
        return keys.stream().distinct().filter(map::containsKey).collect(toMap(key -> key, map::get));
    }
}
