package dev.lakeferry.e2e;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The series that the operator exports for one namespace.
 *
 * @param valuesBySeries the keys have the form {@code name{label="value"}}
 */
record MetricsScrape(Map<String, Double> valuesBySeries) {
    private static final Pattern SERIES = Pattern.compile("(lakeferry_\\w+)\\{(.*?)}");

    static MetricsScrape parse(String exposition, String namespace) {
        return new MetricsScrape(exposition
                .lines()
                .filter(line -> line.contains("namespace=\"" + namespace + "\""))
                .map(line -> line.split(" "))
                .collect(toMap(fields -> fields[0], fields -> Double.parseDouble(fields[1]))));
    }

    Map<String, Double> getSyncValues() {
        return valuesBySeries.entrySet().stream()
                .filter(entry -> entry.getKey().startsWith("lakeferry_sync_"))
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Returns the metric name and the sorted label names of each series in {@code text}, without the label pod. */
    static List<String> listSignatures(String text) {
        return SERIES.matcher(text)
                .results()
                .map(series -> series.group(1)
                        + Pattern.compile("(\\w+)=")
                                .matcher(series.group(2))
                                .results()
                                .map(label -> label.group(1))
                                .filter(label -> !label.equals("pod"))
                                .sorted()
                                .toList())
                .distinct()
                .toList();
    }

    /**
     * Returns promtool's {@code input_series}, in which each value is repeated {@code sampleCount} times. Timestamps
     * become relative to {@code originEpochSeconds}, because promtool's clock starts at zero.
     */
    String formatInputSeries(long originEpochSeconds, int sampleCount) {
        return valuesBySeries.entrySet().stream()
                .map(entry -> {
                    long value = entry.getValue().longValue();
                    boolean isTime = entry.getKey().contains("_timestamp_seconds") && value > 0;
                    return "{series: '%s', values: %dx%d}"
                            .formatted(entry.getKey(), isTime ? value - originEpochSeconds : value, sampleCount);
                })
                .collect(joining(", ", "[", "]"));
    }
}
