package dev.lakeferry.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.lakeferry.FuzzSeedCheck;
import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.data.AllocationGate;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.parse.LiteralMatcher;
import dev.lakeferry.data.parse.ValueFormat;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.io.ReadRange;
import dev.lakeferry.io.compression.InputDecoder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * A fuzz target, which {@code ./dev fuzz} drives. Other runs replay the files in the resource directory {@code
 * CsvFuzzTestInputs}. Each has the CSV data, followed by one byte for each option, in reverse order.
 */
class CsvFuzzTest {
    private static final List<String> DELIMITERS = List.of(",", "\t", " ", "||", ",;", "é");

    /** While fuzzing, the timeout is for each input. */
    @Timeout(20)
    @ExtendWith(FuzzSeedCheck.class)
    @FuzzTest(maxDuration = "10m")
    void parsesOrRejectsAnyBytesForAnyBufferSize(FuzzedDataProvider data) throws IOException {
        String delimiter = data.pickValue(DELIMITERS);
        Character quote = data.consumeBoolean() ? null : '"';
        Character escape = data.consumeBoolean() ? null : '\\';
        Set<CsvDialect.Rule> rules = Stream.of(CsvDialect.Rule.values())
                .filter(_ -> data.consumeBoolean())
                .collect(Collectors.toSet());
        CsvOptions options = new CsvOptions(
                new CsvOptions.Header(
                        data.consumeBoolean() ? List.of() : null,
                        data.consumeBoolean() ? 1 : null,
                        data.consumeBoolean() ? data.consumeInt(0, 2) : null,
                        data.consumeBoolean()),
                data.consumeBoolean() ? delimiter : null,
                quote,
                escape,
                rules,
                LiteralMatcher.NONE,
                LiteralMatcher.NONE,
                CsvOptions.EmptyFields.NULL,
                data.pickValue(CsvOptions.BlankRows.values()),
                new CsvOptions.RowRules(
                        data.consumeBoolean() ? data.consumeInt(0, 2) : null,
                        data.consumeBoolean() ? "#" : null,
                        data.consumeBoolean()));
        int chunkSize = data.consumeInt(1, 40);
        byte[] csv = data.consumeRemainingAsBytes();

        CsvDialect dialect = options.createDialect(delimiter);
        String text = new String(csv, UTF_8);
        assertThat(CsvTokenizerTest.tokenizeOrGetError(text, dialect, chunkSize))
                .isEqualTo(CsvTokenizerTest.tokenizeOrGetError(text, dialect, 4096));

        try (CsvReader reader = CsvReader.open(
                new SourceProperties("a.csv", FileFormat.CSV, ValueFormat.DEFAULT),
                new ByteArrayInputStream(csv),
                UTF_8,
                options,
                new ReadOptions(_ -> true, _ -> "", true, AllocationGate.OPEN),
                ReadRange.ENTIRE_FILE)) {
            Batch batch = new Batch(reader.getSchema(), 4);
            while (reader.read(batch)) {
                assertThat(batch.getRowCount()).isPositive();
            }
        } catch (Failure.BadData e) {
            // Only real compressed data can be corrupt; any other such failure hides an exception.
            assertThat(InputDecoder.isCompressed(csv) || e.getErrorCode() != ErrorCode.CORRUPT_FILE)
                    .as(e.getMessage())
                    .isTrue();
        }
    }
}
