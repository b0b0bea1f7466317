package dev.lakeferry.engine.schema;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.error.SourceLocation;
import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.spi.destination.Transaction;
import dev.lakeferry.spi.source.FileChangedException;
import dev.lakeferry.spi.source.Source;
import dev.lakeferry.spi.source.SourceItem;
import dev.lakeferry.spi.source.SplitSequence;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.stream.Streams;

/**
 * Detects a file that shares no column with its table, such as an HTML error page. Hive partition columns and Lakeferry's
 * own do not count, because every file has those.
 */
public final class RelatedColumns {
    private static final int MAX_COMPARED_FILES = 100;

    private static final Pattern MARKUP = Pattern.compile("(?is)\\s*<(!doctype|html|\\?xml|head|body|error)\\b.*");

    private final TargetSchema targetSchema;
    private final Set<String> knownNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    /** Starts with the columns of {@code targetSchema}, and those named in {@code otherNames}. */
    public RelatedColumns(TargetSchema targetSchema, Collection<String> otherNames) {
        this.targetSchema = targetSchema;
        Stream.concat(targetSchema.streamColumns().map(Column::name), otherNames.stream())
                .filter(name -> !isMetadataColumn(name, targetSchema))
                .forEach(knownNames::add);
        // A table that was created with only generated columns, such as an id, gets its others from the first file.
        if (otherNames.isEmpty()
                && !targetSchema.getPolicy().isMerge()
                && targetSchema
                        .streamColumns()
                        .allMatch(column -> targetSchema.distinguishesAbsentFromNull(column)
                                || isMetadataColumn(column.name(), targetSchema))) {
            knownNames.clear();
        }
    }

    boolean isEmpty() {
        return knownNames.isEmpty();
    }

    /** Throws if the file of {@code reader} is unrelated. Otherwise later files may share any of its columns. */
    public void addFile(BatchReader reader) {
        addColumns(reader.getSourceProperties().getLocation(), getSourceNames(reader, targetSchema));
    }

    /** Like {@link #addFile}, for the result of {@link #getSourceNames}. */
    public void addColumns(SourceLocation file, List<String> sourceNames) {
        if (sourceNames.isEmpty()) {
            return;
        }
        List<String> names =
                sourceNames.stream().map(targetSchema::getTargetName).toList();
        boolean isRelated = sourceNames.stream().anyMatch(targetSchema.getColumnRules()::isDeclared)
                || (knownNames.isEmpty()
                        ? !isMarkup(sourceNames)
                        : names.stream().anyMatch(knownNames::contains));
        if (!isRelated) {
            throw new Failure.BadData(
                            ErrorCode.UNRELATED_FILE,
                            ("has the columns %s, %s. Exclude the file with files.exclude, or set onBadFile to Skip. "
                                            + "To load it, declare one of its columns in spec.columns")
                                    .formatted(
                                            abbreviateNames(sourceNames),
                                            knownNames.isEmpty()
                                                    ? "which look like HTML or XML"
                                                    : "none of which is among the table's columns "
                                                            + abbreviateNames(knownNames)))
                    .withSubject(file);
        }
        knownNames.addAll(names);
    }

    /**
     * Returns the columns of the file that has most in common with the others. For a new table this decides which files are
     * the unrelated ones, whatever their order.
     */
    List<String> findTypicalColumns(Source source, Iterator<List<SourceItem>> pages) {
        List<SourceItem> sample = Streams.of(pages)
                .flatMap(List::stream)
                .limit(MAX_COMPARED_FILES)
                .toList();
        List<List<String>> headers = new ArrayList<>();
        for (SourceItem file : sample) {
            try (SplitSequence readers = source.openItems(List.of(file), targetSchema.createReadOptions())) {
                BatchReader reader = readers.openNextSplit();
                if (reader.getSourceProperties().canSchemaGrow()) {
                    reader.read(new Batch(reader.getSchema()));
                }
                List<String> names = getSourceNames(reader, targetSchema);
                if (!names.isEmpty() && !isMarkup(names)) {
                    headers.add(names.stream().map(targetSchema::getTargetName).toList());
                }
            } catch (Failure.BadData | Failure.Misconfigured | FileChangedException e) {
                // Schema inference reads the file again and reports the error.
            }
        }
        Map<String, Integer> fileCounts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        headers.forEach(header -> header.forEach(name -> fileCounts.merge(name, 1, Integer::sum)));
        return headers.stream()
                .max(Comparator.<List<String>>comparingInt(header -> header.stream()
                                .mapToInt(name -> fileCounts.getOrDefault(name, 0))
                                .max()
                                .orElse(0))
                        .thenComparingInt(List::size))
                .orElse(List.of());
    }

    /** Returns the columns that the file itself has and that the Stream loads as columns. A table is never unrelated. */
    public static List<String> getSourceNames(BatchReader reader, TargetSchema targetSchema) {
        if (reader.getSourceProperties().format() == null) {
            return List.of();
        }
        List<String> names = targetSchema.resolveSourceNames(reader);
        List<String> fileColumnNames = IntStream.range(0, names.size())
                .filter(index -> reader.getNameSource(index) != BatchReader.NameSource.DIRECTORY)
                .mapToObj(names::get)
                .filter(name -> !isMetadataColumn(name, targetSchema))
                .toList();
        return targetSchema.getColumnRules().getUndeclaredPolicy() == ColumnRules.UndeclaredColumnPolicy.COLLECT
                        && !isMarkup(fileColumnNames)
                ? List.of()
                : fileColumnNames;
    }

    private static boolean isMetadataColumn(String name, TargetSchema targetSchema) {
        return name.equalsIgnoreCase(Transaction.SOURCE_FILE)
                || name.equalsIgnoreCase(TargetSchema.COLLECTED_COLUMN_NAME)
                || name.equalsIgnoreCase(targetSchema.getPolicy().rescueColumn());
    }

    private static boolean isMarkup(List<String> names) {
        return !names.isEmpty() && MARKUP.matcher(names.getFirst()).matches();
    }

    private static String abbreviateNames(Collection<String> names) {
        return StringUtils.abbreviate(names.toString(), 200).replaceAll("\\p{Cc}", "?");
    }
}
