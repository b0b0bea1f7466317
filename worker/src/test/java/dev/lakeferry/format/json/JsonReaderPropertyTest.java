package dev.lakeferry.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.data.AllocationGate;
import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.ResumePosition;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.json.JsonParserFeature;
import dev.lakeferry.data.parse.ValueFormat;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.TokenVector;
import dev.lakeferry.format.SplitDecoder;
import dev.lakeferry.format.SplitRange;
import dev.lakeferry.io.FormatLimits;
import dev.lakeferry.io.ReadRange;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Compares the fast path of {@link JsonReader} with the general one, and splits with one sequential read. */
class JsonReaderPropertyTest {
    /** Marks where a tab forces the general path. */
    private static final String TAB_POSITION = "\uE000";

    private static final List<String> KEYS = Stream.of(
                    "a",
                    "ab",
                    "fourteen_chars",
                    "a key of over sixteen bytes",
                    "a key of over sixteen bytez",
                    "é",
                    "\\u00fc",
                    "q\\\":",
                    "skipped",
                    "k".repeat(300))
            .map("\"%s\""::formatted)
            .toList();
    private static final List<String> VALID_SCALARS = List.of(
            "0",
            "-1",
            "123456789012345678",
            "1.50",
            "-0.0e+12",
            "1E5",
            "true",
            "false",
            "null",
            "\"\"",
            "\"null\"",
            "\"a, b: {c}\"",
            "\"grüße 😀\"",
            "\"a\\n\\\"b\\\\\"",
            "\"\\ud83d\\ude00\"",
            "\"\\b\\f\\r\\t\\/ then \\u00e9\"",
            "\"\\b\\f\\r\\t\\/ é\"",
            "NaN",
            "-Infinity",
            "null\t");
    private static final List<String> UNUSUAL_SCALARS = List.of(
            "007",
            "-01",
            "1.",
            ".5",
            "1e",
            "1e+",
            "-",
            "+1",
            "1x",
            "tru",
            "truee",
            "nul",
            "fals",
            "",
            "'x'",
            "\"a",
            "\"\t\"",
            "\"\\x\"",
            "\"\\ud83d\"",
            "/*c*/1",
            "[1,]",
            "[1}",
            "{a:1}",
            "{\"a\"}",
            "[1,\n2]",
            "\"\r\"",
            "[".repeat(199) + "]".repeat(199),
            "[".repeat(200) + "]".repeat(200));
    private static final List<String> UNUSUAL_LINES =
            List.of("", " ", "{}", "1", "{", "{\"a\":1,}", "{\"a\":1} {\"a\":2}");
    private static final List<String> LINE_ENDS = List.of("\n", "\n", "\r\n", "\r", " \n", "\n\n ");
    private static final ReadOptions READ_OPTIONS = new ReadOptions(
            name -> !name.equals("skipped"),
            name -> name.startsWith("unmapped")
                    ? ""
                    : name.replace("alias", "late").toLowerCase(Locale.ROOT),
            true,
            AllocationGate.OPEN);
    private static final JsonOptions STRICT = new JsonOptions(Set.of(), null);
    private static final JsonOptions LENIENT = new JsonOptions(EnumSet.allOf(JsonParserFeature.class), null);

    private final Random random = new Random(16);

    /** The rows that readers have returned, as text. */
    private static final class Output {
        private final List<String> rows = new ArrayList<>();
        private long skippedCount;

        /** Reads all batches, and adds {@code lineShift} to their line numbers. */
        Output addRows(BatchReader reader, long lineShift, int capacity) {
            Batch batch = new Batch(reader.getSchema(), capacity);
            while (reader.read(batch)) {
                for (int row = 0; row < batch.getRowCount(); row++) {
                    rows.add((batch.getSourcePosition(row) + lineShift) + " " + formatRow(batch, row));
                }
                if (!batch.getSchema().equals(reader.getSchema())) {
                    batch = new Batch(reader.getSchema(), capacity);
                }
            }
            reader.getSkippedRecordCounts().values().forEach(count -> skippedCount += count);
            return this;
        }

        private static String formatRow(Batch batch, int row) {
            Map<String, String> values = new TreeMap<>();
            for (int column = 0; column < batch.getSchema().size(); column++) {
                TokenVector tokens = (TokenVector) batch.getVector(column);
                String name = batch.getSchema().getColumn(column).name();
                if (tokens.isJsonNull(row)) {
                    values.put(name, "JSON null");
                } else if (!tokens.isNull(row)) {
                    values.put(name, (tokens.isString(row) ? "string " : "literal ") + tokens.getString(row));
                }
            }
            String rawRecord = batch.findRawRecord(row).orElseThrow().replace("{\t", "{");
            return values + " " + batch.getRejectionReason(row) + " " + rawRecord;
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSONL", "JSON"})
    void fastPathEqualsGeneralPath(FileFormat format) {
        for (int trial = 0; trial < 600; trial++) {
            // A syntax error fails a multi-line file, so most of those have none.
            boolean hasErrors = format == FileFormat.JSONL || trial % 3 == 1;
            String text = generateFile(trial % 200 == 0 ? 4000 : 1 + random.nextInt(20), hasErrors);
            JsonOptions options = random.nextBoolean() ? STRICT : LENIENT;
            assertThat(readOrDescribeFailure(text.replace(TAB_POSITION, ""), format, options))
                    .as("trial %d", trial)
                    .isEqualTo(readOrDescribeFailure(text.replace(TAB_POSITION, "\t"), format, options));
        }
    }

    @Test
    void splitsEqualSequentialRead() {
        for (int trial = 0; trial < 200; trial++) {
            boolean isLarge = trial % 100 == 0;
            byte[] file = ((random.nextBoolean() ? "\uFEFF" : "") + "{\"a\":1}\n"
                            + generateFile(isLarge ? 5000 : random.nextInt(8), true))
                    .replace(TAB_POSITION, "")
                    .getBytes(UTF_8);
            Output expected = new Output().addRows(openFile(file, FileFormat.JSONL, STRICT), 0, 100);
            SplitDecoder decoder = createSplitDecoder(file, FileFormat.JSONL).orElseThrow();
            Output actual = new Output();
            ResumePosition position = new ResumePosition(0, 1);
            for (int start = 0, end; start < file.length; start = end) {
                end = Math.min(file.length, start + 1 + random.nextInt(isLarge ? 400_000 : trial < 4 ? 1 : 200));
                BatchReader reader = openSplit(decoder, file, start, end);
                ResumePosition first = reader.getResumePosition();
                assertThat(first.offset()).isEqualTo(position.offset());
                long lineShift = position.line() - first.line();
                actual.addRows(reader, lineShift, 100);
                ResumePosition last = reader.getResumePosition();
                position = new ResumePosition(last.offset(), last.line() + lineShift);
            }
            assertThat(actual.rows).as("trial %d", trial).isEqualTo(expected.rows);
            assertThat(actual.skippedCount).isEqualTo(expected.skippedCount);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "late, late, false",
        "late, other, false",
        "late, LATE, true",
        "late, ' late', true",
        "late, alias, true",
        "a, A, true",
        "a, unmapped, true"
    })
    void requestsSequentialReadIfLateKeysDependOnEachOther(String firstKey, String secondKey, boolean expected) {
        String header = "{\"a\":1}\n".repeat(FormatLimits.TARGET_BATCH_BYTES / 8);
        String firstSplit = header + "{\"%s\":1}\n".formatted(firstKey);
        byte[] file = (firstSplit + "{\"%s\":1}\n".formatted(secondKey)).getBytes(UTF_8);
        SplitDecoder decoder = createSplitDecoder(file, FileFormat.JSONL).orElseThrow();
        BatchReader first = openSplit(decoder, file, header.length(), firstSplit.length());
        BatchReader second = openSplit(decoder, file, firstSplit.length(), file.length);

        assertThat(second.getSchema().getColumnNames()).containsExactly("a");
        assertThat(new Output().addRows(first, 0, 10).addRows(second, 0, 10).rows)
                .hasSize(2);
        assertThat(first.needsSequentialRead()).isFalse();
        assertThat(second.needsSequentialRead()).isEqualTo(expected);
    }

    @Test
    void doesNotSplitMultiLineFiles() {
        assertThat(createSplitDecoder("{\"a\":1}\n".getBytes(UTF_8), FileFormat.JSON))
                .isEmpty();
        assertThat(createSplitDecoder("[\n{\"a\":1}\n]".getBytes(UTF_8), FileFormat.JSONL))
                .isEmpty();
    }

    private static SourceProperties createProperties(FileFormat format) {
        return new SourceProperties("file", format, ValueFormat.DEFAULT);
    }

    private static BatchReader openFile(byte[] file, FileFormat format, JsonOptions options) {
        return JsonReader.open(
                createProperties(format),
                new ByteArrayInputStream(file),
                UTF_8,
                options,
                READ_OPTIONS,
                ReadRange.ENTIRE_FILE);
    }

    private static Optional<SplitDecoder> createSplitDecoder(byte[] file, FileFormat format) {
        return JsonSplitDecoder.create(
                createProperties(format), new ByteArrayInputStream(file), UTF_8, STRICT, READ_OPTIONS);
    }

    private static BatchReader openSplit(SplitDecoder decoder, byte[] file, int start, int end) {
        SplitRange range = new SplitRange(start, end, null);
        int offset = (int) range.getInputOffset();
        return decoder.openReader(new ByteArrayInputStream(file, offset, file.length - offset), range, READ_OPTIONS);
    }

    private List<String> readOrDescribeFailure(String text, FileFormat format, JsonOptions options) {
        try {
            return new Output()
                    .addRows(openFile(text.getBytes(UTF_8), format, options), 0, 1 + random.nextInt(3000))
                    .rows;
        } catch (Failure.BadData e) {
            return List.of(e.getMessage());
        }
    }

    private String generateFile(int recordCount, boolean hasErrors) {
        StringBuilder text = new StringBuilder();
        List<String> keys = new ArrayList<>(KEYS);
        String space = random.nextBoolean() ? "" : " ";
        for (int index = 0; index < recordCount; index++) {
            if (random.nextInt(4) == 0) {
                Collections.shuffle(keys, random);
            }
            Stream<String> recordKeys = Stream.concat(
                    keys.stream().filter(_ -> random.nextInt(3) == 0),
                    Stream.of(pick(KEYS)).filter(_ -> hasErrors && random.nextInt(10) == 0));
            text.append(
                    hasErrors && random.nextInt(20) == 0
                            ? pick(UNUSUAL_LINES)
                            : recordKeys
                                    .map(key -> key + pick(List.of("", "", space)) + ":" + space
                                            + generateValue(space, hasErrors, 0))
                                    .collect(joining("," + space, "{" + TAB_POSITION, "}")));
            text.append(index == recordCount - 1 && random.nextBoolean() ? "" : pick(LINE_ENDS));
        }
        return text.toString();
    }

    private String generateValue(String space, boolean hasErrors, int depth) {
        if (depth == 3 || random.nextInt(5) > 0) {
            return pick(hasErrors && random.nextInt(15) == 0 ? UNUSUAL_SCALARS : VALID_SCALARS);
        }
        boolean isObject = random.nextBoolean();
        return IntStream.range(0, random.nextInt(3))
                .mapToObj(_ -> (isObject ? pick(KEYS) + ":" + space : "") + generateValue(space, hasErrors, depth + 1))
                .collect(joining("," + space, isObject ? "{" : "[", isObject ? "}" : "]"));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
