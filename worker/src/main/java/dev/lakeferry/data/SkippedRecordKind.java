package dev.lakeferry.data;

/** A kind of record that a reader skips without an error, with its name in the singular and the plural. */
public record SkippedRecordKind(String singular, String plural) {
    public String formatWarning(String file, long count) {
        return "%s: skipped %d %s".formatted(file, count, count == 1 ? singular : plural);
    }
}
