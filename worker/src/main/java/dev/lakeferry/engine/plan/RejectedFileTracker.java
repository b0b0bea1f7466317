package dev.lakeferry.engine.plan;

import dev.lakeferry.common.error.Failure;
import dev.lakeferry.engine.LoadContext;
import dev.lakeferry.engine.report.BadRecordSummary;
import dev.lakeferry.protocol.FailedFile;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.ledger.Ledger;
import dev.lakeferry.spi.ledger.RejectedFile;
import dev.lakeferry.spi.source.SourceItem;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** Tracks the files that one plan skips under {@code onBadFile: Skip}. The destination stores them between runs. */
public final class RejectedFileTracker {
    private final Ledger ledger;
    private final String root;
    private final boolean skipsBadFiles;
    private final String settingsDigest;
    private final List<FailedFile> examples = new ArrayList<>();
    private long rejectedFileCount;

    /** The digest includes the columns of {@code target}, because a schema change can make a rejected file loadable. */
    public RejectedFileTracker(LoadContext load, TableState target) {
        this.ledger = load.destination().getLedger();
        this.root = load.source().getRoot();
        this.skipsBadFiles = load.skipsBadFiles();
        this.settingsDigest =
                RejectionSettings.computeDigest(load.policy().settingsDigest(), target.columns(), target.catalog());
    }

    /** Counts those {@code files} that were rejected with the same version and settings, and returns their names. */
    Set<String> skipRejectedFiles(List<SourceItem> files) {
        Map<String, RejectedFile> rejections = skipsBadFiles && !files.isEmpty()
                ? ledger.findRejectedFiles(files.stream().map(SourceItem::name).toList())
                : Map.of();
        Set<String> skippedNames = new HashSet<>();
        for (SourceItem file : files) {
            RejectedFile rejection = rejections.get(file.name());
            if (rejection != null
                    && rejection.version().equals(file.version())
                    && rejection.settings().equals(settingsDigest)) {
                skippedNames.add(file.name());
                countRejections(rejection);
            }
        }
        return skippedNames;
    }

    /**
     * Records {@code file} as rejected. Returns false, and records nothing, if {@code failure} must stop the stream.
     */
    public boolean rejectFile(SourceItem file, Failure failure) {
        if (!skipsBadFiles || !(failure instanceof Failure.BadData)) {
            return false;
        }
        RejectedFile rejection = new RejectedFile(
                file.name(),
                file.version(),
                settingsDigest,
                StringUtils.abbreviate(failure.getMessage(), 2000).replace('\0', '?'));
        ledger.recordRejectedFile(rejection);
        countRejections(rejection);
        return true;
    }

    private void countRejections(RejectedFile rejection) {
        if (rejectedFileCount++ < BadRecordSummary.MAX_EXAMPLES) {
            examples.add(new FailedFile(rejection.file().substring(root.length()), rejection.message()));
        }
    }

    public long countRejections() {
        return rejectedFileCount;
    }

    public List<FailedFile> getExamples() {
        return List.copyOf(examples);
    }
}
