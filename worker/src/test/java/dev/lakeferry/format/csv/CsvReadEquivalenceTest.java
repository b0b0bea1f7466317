package dev.lakeferry.format.csv;

import static dev.lakeferry.testkit.RandomTrials.runTrials;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.error.SourceLocation;
import dev.lakeferry.data.AllocationGate;
import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.ResumePosition;
import dev.lakeferry.data.SkippedRecordKind;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.parse.LiteralMatcher;
import dev.lakeferry.data.parse.ValueFormat;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.format.SplitDecoder;
import dev.lakeferry.format.SplitRange;
import dev.lakeferry.io.ReadRange;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Reads random files in several ways, which must give the same rows, line numbers, errors and counts. */
class CsvReadEquivalenceTest {
    private static final SourceProperties PROPERTIES =
            new SourceProperties("a.csv", FileFormat.CSV, ValueFormat.DEFAULT);
    private static final ReadOptions READ_OPTIONS = new ReadOptions(_ -> true, _ -> "", true, AllocationGate.OPEN);

    /** The sample of a file is its first 32 KiB, and a real split is much longer than that. */
    private static final int SAMPLE_BYTES = 32 * 1024;

    /** The rules for the first rows need real line numbers, which only the first split has. */
    private static final int MIN_FIRST_SPLIT_BYTES = 6000;

    /** Collects everything that readers return. */
    private static final class Transcript {
        private final List<String> rows = new ArrayList<>();
        private final Map<SkippedRecordKind, Long> skippedCounts = new HashMap<>();
        private long lineShift;

        /** Returns the end of {@code reader}, with its real line number. */
        ResumePosition addRows(BatchReader reader, int batchCapacity) {
            Batch batch = new Batch(reader.getSchema(), batchCapacity);
            while (reader.read(batch)) {
                for (int row = 0; row < batch.getRowCount(); row++) {
                    rows.add(describeRow(batch, row));
                }
            }
            reader.getSkippedRecordCounts().forEach((kind, count) -> skippedCounts.merge(kind, count, Long::sum));
            ResumePosition end = requireNonNull(reader.getResumePosition());
            return new ResumePosition(end.offset(), end.line() + lineShift);
        }

        private String describeRow(Batch batch, int row) {
            List<String> values = batch.getVectors().stream()
                    .map(vector -> vector.isNull(row) ? "NULL" : "<" + ((BytesVector) vector).getString(row) + ">")
                    .toList();
            return (batch.getSourcePosition(row) + lineShift) + " " + values + " " + batch.findRawRecord(row) + " "
                    + batch.getRejectionReason(row);
        }

        /** The rows before a fatal error depend on the batch boundaries, so the error replaces them. */
        static List<String> record(Consumer<Transcript> read) {
            Transcript transcript = new Transcript();
            try {
                read.accept(transcript);
            } catch (Failure.BadData e) {
                SourceLocation.Position position = e.getLocation().orElseThrow().position();
                return List.of(
                        e.getErrorCode() + " at " + (position == null ? 0 : position.number() + transcript.lineShift));
            }
            transcript.skippedCounts.forEach((kind, count) -> transcript.rows.add(kind + " " + count));
            return transcript.rows;
        }
    }

    @Test
    void readsBlocksLikeSingleRecords() {
        runTrials(1, 500, random -> {
            CsvOptions options = generateOptions(random);
            byte[] csv = new FileGenerator(random, options).generateFile(random.nextInt(20) == 0 ? 40_000 : 1500);
            int capacity = pick(random, 5, 5000);

            // The first record of a batch is always left to CsvTokenizer.
            assertSameTranscript(readSequentially(csv, options, capacity), readSequentially(csv, options, 1));
        });
    }

    @Test
    void readsSplitsLikeWholeFile() {
        runTrials(2, 60, random -> {
            CsvOptions options = generateOptions(random);
            byte[] csv = new FileGenerator(random, options).generateFile(SAMPLE_BYTES + 4000);

            assertSameTranscript(
                    Transcript.record(transcript -> readSplits(csv, options, random, transcript)),
                    readSequentially(csv, options, 1000));
        });
    }

    /** Reports only the first difference. */
    private static void assertSameTranscript(List<String> actual, List<String> expected) {
        int index = Arrays.mismatch(actual.toArray(), expected.toArray());
        if (index >= 0) {
            assertThat(actual.stream().skip(index).limit(2).toList())
                    .isEqualTo(expected.stream().skip(index).limit(2).toList());
        }
    }

    private static List<String> readSequentially(byte[] csv, CsvOptions options, int batchCapacity) {
        return Transcript.record(transcript -> transcript.addRows(
                CsvReader.open(
                        PROPERTIES, new ByteArrayInputStream(csv), UTF_8, options, READ_OPTIONS, ReadRange.ENTIRE_FILE),
                batchCapacity));
    }

    /** Follows the engine's protocol: a split that does not start at the end of the previous one is opened again. */
    private static void readSplits(byte[] csv, CsvOptions options, Random random, Transcript transcript) {
        SplitDecoder decoder = CsvSplitDecoder.create(
                        PROPERTIES, new ByteArrayInputStream(csv), UTF_8, options, READ_OPTIONS)
                .orElseThrow();
        @Nullable ResumePosition previousEnd = null;
        for (int start = 0, end; start < csv.length; start = end) {
            int length = start < SAMPLE_BYTES ? pick(random, 1, 20, 8000, 30_000) : pick(random, 3, 40, 600);
            end = Math.min(csv.length, Math.max(start + 1 + random.nextInt(length), MIN_FIRST_SPLIT_BYTES));
            BatchReader reader = openSplit(decoder, csv, new SplitRange(start, end, null));
            if (previousEnd != null) {
                if (requireNonNull(reader.getResumePosition()).offset() != previousEnd.offset()) {
                    reader = openSplit(decoder, csv, new SplitRange(start, end, previousEnd));
                }
                ResumePosition splitStart = requireNonNull(reader.getResumePosition());
                assertThat(splitStart.offset()).isEqualTo(previousEnd.offset());
                transcript.lineShift = previousEnd.line() - splitStart.line();
            }
            previousEnd = transcript.addRows(reader, 100);
        }
    }

    private static BatchReader openSplit(SplitDecoder decoder, byte[] csv, SplitRange range) {
        return decoder.openReader(
                new ByteArrayInputStream(csv, (int) range.getInputOffset(), csv.length), range, READ_OPTIONS);
    }

    private static CsvOptions generateOptions(Random random) {
        Set<CsvDialect.Rule> rules = EnumSet.noneOf(CsvDialect.Rule.class);
        for (CsvDialect.Rule rule : CsvDialect.Rule.values()) {
            if (CsvDialect.DEFAULT_RULES.contains(rule) != (random.nextInt(12) == 0)) {
                rules.add(rule);
            }
        }
        return new CsvOptions(
                new CsvOptions.Header(
                        pick(random, null, null, null, List.of()),
                        pick(random, null, 0),
                        pick(random, null, null, 0, 2),
                        true),
                pick(random, ",", ",", ",", ";", "\t", " ", "|", "||", "§"),
                pick(random, '"', '"', '"', '"', '\'', null),
                pick(random, null, null, null, '\\'),
                rules,
                pick(random, LiteralMatcher.NONE, new LiteralMatcher(List.of("x"))),
                LiteralMatcher.NONE,
                pick(random, CsvOptions.EmptyFields.values()),
                pick(random, CsvOptions.BlankRows.values()),
                new CsvOptions.RowRules(
                        pick(random, null, null, null, 0, 2),
                        pick(random, null, null, "", "#", "x-"),
                        random.nextInt(4) == 0));
    }

    private static final class FileGenerator {
        private final Random random;
        private final CsvOptions options;
        private final String delimiter;
        private final String quote;
        private final int columnCount;
        private final List<String> terminators;
        private final String rowSuffix;
        private final String header;

        FileGenerator(Random random, CsvOptions options) {
            this.random = random;
            this.options = options;
            delimiter = requireNonNull(options.delimiter());
            quote = options.quote() == null ? "" : options.quote().toString();
            columnCount = pick(random, 1, 2, 3, 3, 7, 70);
            terminators = pick(random, List.of("\n"), List.of("\r\n"), List.of("\r"), List.of("\n", "\r\n", "\r"));
            rowSuffix = random.nextInt(6) == 0 ? delimiter : "";
            header = pick(random, "id", "id", "", encloseInQuotes("id"), encloseInQuotes("a" + quote + quote + "b"))
                    + IntStream.range(1, columnCount)
                            .mapToObj(column -> delimiter + "c" + column)
                            .collect(joining());
        }

        byte[] generateFile(int minLength) {
            StringBuilder text = new StringBuilder(pick(random, "", "", "\uFEFF")).append(header);
            int unusualRowInterval = pick(random, 4, 40);
            for (int row = 0; text.length() < minLength; row++) {
                text.append(pickTerminator())
                        .append(
                                row > 10 && random.nextInt(unusualRowInterval) == 0
                                        ? generateUnusualRow()
                                        : generateRow("" + row, columnCount));
            }
            if (random.nextInt(3) == 0) {
                text.append(pickTerminator())
                        .append(pick(random, "Source: a report", "Sum") + delimiter.repeat(columnCount - 1));
            }
            byte[] bytes = text.append(pickTerminator().repeat(random.nextInt(3)))
                    .toString()
                    .getBytes(UTF_8);
            if (random.nextInt(30) == 0) {
                bytes[bytes.length - 1 - random.nextInt(1000)] = (byte) 0xFF;
            }
            return bytes;
        }

        private String pickTerminator() {
            return terminators.get(random.nextInt(terminators.size()));
        }

        private String generateUnusualRow() {
            return switch (random.nextInt(8)) {
                case 0 -> pick(random, "", " ", delimiter.repeat(columnCount - 1), delimiter.repeat(columnCount));
                case 1 -> pick(random, "", "\uFEFF") + header;
                case 2 -> generateRow("1", random.nextInt(1, 2 * columnCount + 2));
                case 3 ->
                    pick(random, "Total", encloseInQuotes("SUBTOTAL"), "# note", "x-")
                            + delimiter.repeat(columnCount - 1);
                case 4 -> ("-----" + delimiter).repeat(columnCount - 1) + "-----";
                case 5 ->
                    generateRow(
                            pick(
                                    random,
                                    "6" + quote + " nail",
                                    encloseInQuotes("a") + "b",
                                    encloseInQuotes("a") + " ",
                                    " " + encloseInQuotes("a")),
                            columnCount);
                case 6 -> generateRow(pick(random, "a\\" + delimiter + "b", "C:\\temp", "a\\\\"), columnCount);
                default ->
                    generateRow(
                            pick(random, "#ff", "-1", "Tom", "id", "", "#" + delimiter + quote + quote), columnCount);
            };
        }

        private String generateRow(String firstField, int fieldCount) {
            return firstField
                    + IntStream.range(1, fieldCount)
                            .mapToObj(_ -> delimiter + generateField())
                            .collect(joining())
                    + rowSuffix;
        }

        private String generateField() {
            if (quote.isEmpty() || random.nextInt(3) > 0) {
                return pick(random, "", "x", "12", "é東京", "a\0b", "abcdefghijklmnopqrstuvwxyz");
            }
            // Text after a quote that spans lines is a fatal error, so such dialects get no line ends in quotes.
            boolean spansLines = options.rules().containsAll(CsvDialect.DEFAULT_RULES)
                    || !options.rules().contains(CsvDialect.Rule.MULTI_LINE);
            return encloseInQuotes(IntStream.range(0, random.nextInt(pick(random, 3, 12)))
                    .mapToObj(_ -> pick(
                            random,
                            "a",
                            "é",
                            "12345",
                            delimiter,
                            quote + quote,
                            quote + quote,
                            spansLines && random.nextInt(4) == 0 ? pickTerminator() : " "))
                    .collect(joining()));
        }

        private String encloseInQuotes(String text) {
            return quote + text + quote;
        }
    }

    @SafeVarargs
    private static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
