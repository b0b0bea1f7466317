package dev.lakeferry.engine.report;

import dev.lakeferry.data.SkippedRecordKind;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Collects the first few distinct warnings of a run, so that retried work does not repeat a warning. */
public final class WarningCollector {
    private static final int MAX_WARNINGS = 10;

    private final Set<String> warnings = new LinkedHashSet<>();
    private boolean overflowed;

    public synchronized void add(String warning) {
        if (warnings.size() < MAX_WARNINGS) {
            warnings.add(warning);
        } else if (!warnings.contains(warning)) {
            overflowed = true;
        }
    }

    public synchronized List<String> toList() {
        return Stream.concat(warnings.stream(), overflowed ? Stream.of("there were more warnings") : Stream.empty())
                .toList();
    }

    public void addSkippedRecords(String file, Map<SkippedRecordKind, Long> counts) {
        counts.entrySet().stream()
                .filter(count -> count.getValue() > 0)
                .map(count -> count.getKey().formatWarning(file, count.getValue()))
                .sorted()
                .forEach(this::add);
    }
}
