package dev.lakeferry.format.csv;

import static dev.lakeferry.testkit.RandomTrials.runTrials;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.lakeferry.io.FormatException;
import dev.lakeferry.io.ReadRange;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CsvTokenizerTest {
    private static final List<String> FRAGMENTS =
            List.of("a", "bc", "1234567890", " ", ",", ";", "\t", "|", "\"", "'", "\n", "\r", "\r\n", "é", "😀", "\\");

    private record Row(long line, List<String> fields) {}

    @Test
    void matchesFastCsvForAnyDialectAndBufferSize() {
        runTrials(1, 3000, random -> {
            char delimiter = ",;\t|".charAt(random.nextInt(4));
            char quote = "\"'".charAt(random.nextInt(2));
            StringWriter text = new StringWriter();
            try (CsvWriter writer = CsvWriter.builder()
                    .fieldSeparator(delimiter)
                    .quoteCharacter(quote)
                    .lineDelimiter(List.of(LineDelimiter.LF, LineDelimiter.CR, LineDelimiter.CRLF)
                            .get(random.nextInt(3)))
                    .quoteStrategy(random.nextBoolean() ? QuoteStrategies.ALWAYS : QuoteStrategies.EMPTY)
                    .build(text)) {
                int width = random.nextInt(1, 20);
                for (int row = random.nextInt(8); row > 0; row--) {
                    writer.writeRecord(Stream.generate(() -> generateText(random, 4))
                            // After a lone CR within quotes, FastCSV 4.1 misses the next LF.
                            .map(field -> field.replaceAll("\r(?!\n)", ""))
                            .limit(width)
                            .toList());
                }
            }
            String csv =
                    random.nextBoolean() ? text.toString() : text.toString().replaceFirst("[\r\n]+\\z", "");

            List<Row> expected = de.siegmar.fastcsv.reader.CsvReader.builder()
                    .fieldSeparator(delimiter)
                    .quoteCharacter(quote)
                    .ofCsvRecord(csv)
                    .stream()
                    .map((CsvRecord record) -> new Row(record.getStartingLineNumber(), record.getFields()))
                    .toList();
            assertThat(tokenize(
                            csv,
                            new CsvDialect(String.valueOf(delimiter), quote, null, CsvDialect.DEFAULT_RULES),
                            random.nextInt(1, 64)))
                    .isEqualTo(expected);
        });
    }

    /**
     * Random input yields the same rows or the same error for every buffer size, including with options that FastCSV
     * lacks.
     */
    @Test
    void tokenizesIndependentlyOfBufferSize() {
        runTrials(2, 5000, random -> {
            CsvDialect dialect = new CsvDialect(
                    List.of(",", "||", ",;", "é").get(random.nextInt(4)),
                    random.nextInt(4) == 0 ? null : '"',
                    random.nextBoolean() ? null : '\\',
                    Stream.of(CsvDialect.Rule.values())
                            .filter(_ -> random.nextBoolean())
                            .collect(Collectors.toSet()));
            String csv = generateText(random, 30);
            assertThat(tokenizeOrGetError(csv, dialect, random.nextInt(1, 12)))
                    .isEqualTo(tokenizeOrGetError(csv, dialect, 4096));
        });
    }

    static Object tokenizeOrGetError(String csv, CsvDialect dialect, int chunkSize) throws IOException {
        try {
            return tokenize(csv, dialect, chunkSize);
        } catch (FormatException e) {
            return e.getMessage();
        }
    }

    @Test
    void treatsEscapedCharacterAsLiteral() throws IOException {
        assertThat(tokenize(
                        "1,\"6\\\" nail\",a\\,b,C:\\temp,\\\\,x\\\ny\nnext",
                        new CsvDialect(",", '"', '\\', CsvDialect.DEFAULT_RULES),
                        64))
                .containsExactly(
                        new Row(1, List.of("1", "6\" nail", "a,b", "C:\\temp", "\\", "x\ny")),
                        new Row(3, List.of("next")));
    }

    @Test
    void allowsCarriageReturnAtEndOfQuotedField() throws IOException {
        assertThat(tokenize("a,\"\r\"\nb,c\n", new CsvDialect(",", '"', null, CsvDialect.DEFAULT_RULES), 64))
                .containsExactly(new Row(1, List.of("a", "\r")), new Row(3, List.of("b", "c")));
    }

    @Test
    void supportsMultiCharacterDelimiter() throws IOException {
        assertThat(tokenize("a|b||\"c||\"||", new CsvDialect("||", '"', null, CsvDialect.DEFAULT_RULES), 64))
                .containsExactly(new Row(1, List.of("a|b", "c||", "")));
    }

    private static String generateText(Random random, int maxFragments) {
        return random.ints(random.nextInt(maxFragments), 0, FRAGMENTS.size())
                .mapToObj(FRAGMENTS::get)
                .collect(joining());
    }

    private static List<Row> tokenize(String csv, CsvDialect dialect, int chunkSize) throws IOException {
        CsvTokenizer tokenizer = new CsvTokenizer(dialect, 1);
        CsvInput input = new CsvInput(
                new ByteArrayInputStream(csv.getBytes(UTF_8)), 0, ReadRange.End.FINAL, tokenizer, chunkSize);
        List<Row> rows = new ArrayList<>();
        while (input.advance(input.getBuffer())) {
            do {
                tokenizer.unescape();
                rows.add(new Row(
                        tokenizer.getLine(),
                        tokenizer.getSyntaxError() != null
                                ? List.of(tokenizer.getSyntaxError())
                                : IntStream.range(0, tokenizer.getFieldCount())
                                        .mapToObj(tokenizer::getFieldText)
                                        .toList()));
            } while (tokenizer.nextRecord());
            input.requireValidUtf8();
        }
        return rows;
    }
}
