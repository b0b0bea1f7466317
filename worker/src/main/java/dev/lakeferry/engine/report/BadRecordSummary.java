package dev.lakeferry.engine.report;

import dev.lakeferry.common.error.Failure;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Counts of rejected and rescued records.
 *
 * @param examples the errors of the first few records
 */
public record BadRecordSummary(long rejectedCount, long rescuedCount, List<Failure> examples) {
    public static final int MAX_EXAMPLES = 5;
    public static final BadRecordSummary NONE = new BadRecordSummary(0, 0, List.of());

    public List<String> formatExamples() {
        return examples.stream().map(Failure::getMessage).toList();
    }

    public BadRecordSummary mapExamples(UnaryOperator<Failure> mapper) {
        return new BadRecordSummary(
                rejectedCount, rescuedCount, examples.stream().map(mapper).toList());
    }

    public BadRecordSummary plus(BadRecordSummary other) {
        return other.equals(NONE)
                ? this
                : new BadRecordSummary(
                        rejectedCount + other.rejectedCount,
                        rescuedCount + other.rescuedCount,
                        Stream.concat(examples.stream(), other.examples.stream())
                                .limit(MAX_EXAMPLES)
                                .toList());
    }
}
