package dev.lakeferry.connector.file.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ResumePosition;
import dev.lakeferry.data.SkippedRecordKind;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.Utf8;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Appends to a file's rows one column for each {@code key=value} directory in its path. */
final class HivePartitionReader implements BatchReader {
    /** The key ends at the first equals sign. A name such as {@code YQ==} is base64 with padding, and has no key. */
    private static final Pattern PARTITION_DIRECTORY = Pattern.compile("(?<![^/])([^/=]+)=(?!=/)([^/]*)/");

    private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");
    private static final Set<String> NULL_VALUES = Set.of("", "__HIVE_DEFAULT_PARTITION__");

    private final BatchReader delegate;
    private final Map<String, String> partitionValues;
    private @Nullable Schema fileSchema;
    private Schema schema = new Schema(List.of());

    private HivePartitionReader(BatchReader delegate, Map<String, String> partitionValues) {
        this.delegate = delegate;
        this.partitionValues = partitionValues;
    }

    /**
     * Adds the partition columns of {@code path} to {@code delegate}. A repeated key gets a numeric suffix, as in {@code
     * m_2}.
     */
    static BatchReader wrapReader(BatchReader delegate, String path) {
        Set<String> usedNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        Map<String, String> partitionValues = new LinkedHashMap<>();
        for (Matcher matcher = PARTITION_DIRECTORY.matcher(path); matcher.find(); ) {
            String key = unescape(matcher.group(1));
            String name = key;
            for (int number = 2; !usedNames.add(name); number++) {
                name = key + "_" + number;
            }
            partitionValues.put(name, unescape(matcher.group(2)));
        }
        return partitionValues.isEmpty() ? delegate : new HivePartitionReader(delegate, partitionValues);
    }

    /** Hive and Spark write {@code %3A} for a colon. A percent sign that starts no character is plain text. */
    private static String unescape(String text) {
        return ESCAPES.matcher(text).replaceAll(escapes -> {
            byte[] bytes = HexFormat.of().withPrefix("%").parseHex(escapes.group());
            boolean isUtf8 = Utf8.findFirstInvalidByte(bytes, 0, bytes.length) < 0;
            return Matcher.quoteReplacement(isUtf8 ? new String(bytes, UTF_8) : escapes.group());
        });
    }

    @Override
    public boolean read(Batch batch) {
        int firstPartitionIndex = delegate.getSchema().size();
        if (!delegate.read(batch)) {
            return false;
        }
        for (int i = firstPartitionIndex; i < batch.getSchema().size(); i++) {
            String value = requireNonNull(
                    partitionValues.get(batch.getSchema().getColumn(i).name()));
            ((BytesVector) batch.getVector(i))
                    .fillInBulk(NULL_VALUES.contains(value) ? null : value, batch.getRowCount());
        }
        return true;
    }

    /**
     * A column of the file takes precedence over a partition column of the same name. An empty file gets no columns.
     */
    @Override
    public Schema getSchema() {
        if (!delegate.getSchema().equals(fileSchema)) {
            fileSchema = delegate.getSchema();
            Set<String> fileColumnNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
            fileColumnNames.addAll(fileSchema.getColumnNames());
            Stream<Column> added = partitionValues.keySet().stream()
                    .filter(name -> !fileColumnNames.isEmpty() && !fileColumnNames.contains(name))
                    .map(Column::ofText);
            schema = new Schema(
                    Stream.concat(fileSchema.columns().stream(), added).toList());
        }
        return schema;
    }

    @Override
    public NameSource getNameSource(int column) {
        return column < delegate.getSchema().size() ? delegate.getNameSource(column) : NameSource.DIRECTORY;
    }

    @Override
    public SourceProperties getSourceProperties() {
        return delegate.getSourceProperties();
    }

    @Override
    public @Nullable ResumePosition getResumePosition() {
        return delegate.getResumePosition();
    }

    @Override
    public List<String> getWarnings() {
        return delegate.getWarnings();
    }

    @Override
    public Map<SkippedRecordKind, Long> getSkippedRecordCounts() {
        return delegate.getSkippedRecordCounts();
    }

    @Override
    public boolean needsSequentialRead() {
        return delegate.needsSequentialRead();
    }

    @Override
    public void close() {
        delegate.close();
    }
}
