package dev.lakeferry.connector.file.destination;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.io.ReadRange;
import dev.lakeferry.io.compression.InputDecoder;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.StoredObject;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Infers {@link OutputFormat#getSettings} from a data file, because format version 1 does not record them. A setting for
 * which the file has no evidence is left out.
 *
 * @param columnNames the table's own columns, without those of an envelope
 * @param requestedDelimiter the CSV delimiter in the spec
 */
record StoredSettings(ObjectStore store, List<String> columnNames, char requestedDelimiter) {
    private static final int SAMPLE_BYTES = 1 << 20;
    private static final int PARQUET_TRAILER_BYTES = 8;
    private static final String RAW_ID = "_airbyte_raw_id";
    private static final String DATA = "_airbyte_data";
    private static final String USUAL_DELIMITERS = ",;\t|";
    /** The encoder would have no other reason to quote such a field. */
    private static final String ESCAPED_FORMULA = "\"'[=+@-][\\w()+*=. -]*+\"(?!\")";

    private static final Pattern QUOTED = Pattern.compile("\"[^\"]*+\"");
    private static final Pattern NESTED_JSON = Pattern.compile("[^}]*+},\"" + DATA);
    private static final Pattern CSV_METADATA =
            Pattern.compile("[0-9a-f-]{36}(.)\\d+\\1\\d+\\1\"\\{\"\"changes\"\":\\[],\"\"sync_id\"\":\\d+}\"\\1");

    Map<String, String> inferSettings(StoredObject file, String format) {
        return switch (format) {
            case "csv" -> inferCsvSettings(readText(file));
            case "jsonl" -> {
                String text = readText(file);
                yield inferEnvelope(
                        text.startsWith("{\"" + RAW_ID),
                        NESTED_JSON.matcher(text).lookingAt());
            }
            // An Avro file starts with its schema, and a Parquet file's footer does.
            case "avro" -> inferFromSchema(readBytes(file, 0), "\"name\":\"");
            default -> inferFromSchema(readBytes(file, findParquetFooter(file)), "");
        };
    }

    private Map<String, String> inferFromSchema(byte[] schema, String namePrefix) {
        String text = new String(schema, UTF_8);
        return inferEnvelope(
                Stream.of(RAW_ID, "_airbyte_generation_id").allMatch(name -> text.contains(namePrefix + name)),
                text.contains(namePrefix + DATA));
    }

    private Map<String, String> inferEnvelope(boolean hasMetadata, boolean isNested) {
        // Rows that Airbyte wrote have the envelope's names as columns of their own.
        if (columnNames.contains(RAW_ID) || columnNames.contains(DATA)) {
            return Map.of();
        }
        return hasMetadata
                ? Map.of("envelope", "Airbyte", "flattening", isNested ? "None" : "RootLevel")
                : Map.of("envelope", "none");
    }

    private Map<String, String> inferCsvSettings(String text) {
        String firstLine = text.lines().findFirst().orElse("");
        Matcher metadata = CSV_METADATA.matcher(firstLine);
        Map<String, String> settings = new HashMap<>(
                metadata.lookingAt()
                        ? inferEnvelope(true, firstLine.startsWith("\"{\"\"", metadata.end()))
                        : inferEnvelope(firstLine.startsWith(RAW_ID), firstLine.endsWith(DATA)));
        // The encoder quotes every field that has a usual delimiter, so an unquoted one is the file's delimiter.
        String unquotedText = QUOTED.matcher(text).replaceAll("");
        String unquoted = unquotedText.lines().findFirst().orElse("");
        String delimiter = (USUAL_DELIMITERS + requestedDelimiter)
                .chars()
                .mapToObj(Character::toString)
                .filter(unquoted::contains)
                .findFirst()
                .orElseGet(() -> findDelimiterAfterName(firstLine));
        List<String> fields = List.of(firstLine);
        if (!delimiter.isEmpty()) {
            settings.put("csv.delimiter", delimiter);
            fields = List.of(firstLine.split(Pattern.quote(delimiter), -1));
        }
        String fieldStart = "(?m)(?:^|%s)".formatted(delimiter.isEmpty() ? "^" : Pattern.quote(delimiter));
        // A sample that ends inside a quoted field leaves its opening quote in unquotedText.
        if (Pattern.compile(fieldStart + "[=@]")
                .matcher(StringUtils.substringBefore(unquotedText, '"'))
                .find()) {
            settings.put("csv.escapeFormulas", "false");
        } else if (Pattern.compile(fieldStart + ESCAPED_FORMULA).matcher(text).find()) {
            settings.put("csv.escapeFormulas", "true");
        }
        long nameCount = fields.stream()
                .filter(field -> columnNames.contains(StringUtils.unwrap(field, '"')))
                .count();
        if (firstLine.startsWith(RAW_ID) || nameCount == fields.size()) {
            settings.put("csv.header", "true");
        } else if (nameCount == 0 && columnNames.stream().noneMatch(name -> firstLine.startsWith('"' + name))) {
            settings.put("csv.header", "false");
        }
        return settings;
    }

    /** Returns the character between the first two column names of a header, or an empty string. */
    private String findDelimiterAfterName(String firstLine) {
        if (columnNames.size() < 2 || !firstLine.startsWith(columnNames.getFirst())) {
            return "";
        }
        int index = columnNames.getFirst().length();
        return firstLine.startsWith(columnNames.get(1), index + 1) ? firstLine.substring(index, index + 1) : "";
    }

    private long findParquetFooter(StoredObject file) {
        long trailerOffset = Math.max(0, file.size() - PARQUET_TRAILER_BYTES);
        int footerLength = ByteBuffer.wrap(Arrays.copyOf(readBytes(file, trailerOffset), Integer.BYTES))
                .order(ByteOrder.LITTLE_ENDIAN)
                .getInt();
        return Math.clamp(trailerOffset - footerLength, 0, trailerOffset);
    }

    private String readText(StoredObject file) {
        return InputDecoder.openReader(
                store.getRoot() + file.path(),
                "text",
                new ByteArrayInputStream(readBytes(file, 0)),
                new ReadRange(null, ReadRange.End.OPEN),
                input -> {
                    try (InputStream text = input) {
                        return new String(text.readNBytes(SAMPLE_BYTES), UTF_8);
                    }
                });
    }

    private byte[] readBytes(StoredObject file, long offset) {
        byte[] bytes = new byte[(int) Math.min(SAMPLE_BYTES, file.size() - offset)];
        store.read(file, offset, bytes, bytes.length);
        return bytes;
    }
}
