package dev.lakeferry.ledger.commitlog;

import static java.util.stream.Collectors.toMap;

import dev.lakeferry.api.stream.CursorStatus;
import dev.lakeferry.spi.ledger.Ledger;
import dev.lakeferry.spi.ledger.LedgerEntry;
import dev.lakeferry.spi.ledger.RejectedFile;
import dev.lakeferry.spi.source.SourceItem;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A ledger that is stored in commit records, and read from their {@link LedgerIndex}. */
public final class CommitLogLedger implements Ledger {
    private final Supplier<LedgerIndex> index;
    private final Consumer<RejectedFile> rejectionWriter;

    /**
     * Creates a view of a commit log.
     *
     * @param index returns the index of the records that have been read so far
     * @param rejectionWriter commits a record that has only the given rejection
     */
    public CommitLogLedger(Supplier<LedgerIndex> index, Consumer<RejectedFile> rejectionWriter) {
        this.index = index;
        this.rejectionWriter = rejectionWriter;
    }

    @Override
    public Map<String, LedgerEntry> findEntries(List<String> itemNames) {
        return itemNames.stream()
                .distinct()
                .flatMap(name -> index.get().findLedgerEntry(name).stream())
                .collect(toMap(entry -> entry.file().name(), entry -> entry));
    }

    @Override
    public Stream<LedgerEntry> scanEntries() {
        return index.get().streamLedgerEntries("");
    }

    @Override
    public Map<String, RejectedFile> findRejectedFiles(List<String> fileNames) {
        return fileNames.stream()
                .distinct()
                .flatMap(name -> index.get().findRejectedFile(name).stream())
                .collect(toMap(RejectedFile::file, rejection -> rejection));
    }

    @Override
    public CursorStatus getCursorStatus(String root) {
        return index.get()
                .streamLedgerEntries(root)
                .map(LedgerEntry::file)
                .collect(Collectors.teeing(
                        Collectors.counting(),
                        Collectors.maxBy(
                                Comparator.comparing(SourceItem::modified).thenComparing(SourceItem::name)),
                        (count, last) -> last.map(file -> file.toCursorStatus(count, root))
                                .orElse(CursorStatus.ofFiles(0, null, null))));
    }

    @Override
    public void recordRejectedFile(RejectedFile rejection) {
        rejectionWriter.accept(rejection);
    }
}
