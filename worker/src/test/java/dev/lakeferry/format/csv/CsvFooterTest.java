package dev.lakeferry.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.io.ReadRange;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CsvFooterTest {
    private static final List<String> LINE_ENDS = List.of("\n", "\r", "\r\n");
    private static final CsvDialect DIALECT = new CsvDialect(",", '"', null, CsvDialect.DEFAULT_RULES, "//");

    @Test
    void skipsCommentsAndTheLastRowsForAnyBufferSize() throws IOException {
        Random random = new Random(1);
        for (int i = 0; i < 3000; i++) {
            StringBuilder csv = new StringBuilder();
            List<String> values = new ArrayList<>();
            for (int row = random.nextInt(10); row > 0; row--) {
                String lineEnd = LINE_ENDS.get(random.nextInt(LINE_ENDS.size()));
                switch (random.nextInt(4)) {
                    case 0 -> csv.append("// \"a comment");
                    case 1 -> csv.append(",");
                    case 2 -> {
                        values.add("/" + row);
                        csv.append("/" + row + ",x");
                    }
                    default -> {
                        values.add("é\"" + lineEnd + "//" + row);
                        csv.append("\"é\"\"" + lineEnd + "//" + row + "\",x");
                    }
                }
                csv.append(row > 1 || random.nextBoolean() ? lineEnd : "");
            }
            int footerRowCount = 1 + random.nextInt(3);

            assertThat(readFirstColumn(csv.toString(), footerRowCount, 1 + random.nextInt(40)))
                    .as("%s without %d rows", csv, footerRowCount)
                    .isEqualTo(values.subList(0, Math.max(0, values.size() - footerRowCount)));
        }
    }

    private static List<String> readFirstColumn(String csv, int footerRowCount, int chunkSize) throws IOException {
        CsvTokenizer tokenizer = new CsvTokenizer(DIALECT, 1);
        CsvInput input = new CsvInput(
                new ByteArrayInputStream(csv.getBytes(UTF_8)),
                0,
                ReadRange.End.FINAL,
                tokenizer,
                chunkSize,
                new FooterFinder(DIALECT, footerRowCount));
        List<String> values = new ArrayList<>();
        while (tokenizer.nextRecord() || input.advance(input.getBuffer())) {
            tokenizer.unescape();
            if (!tokenizer.isBlankRow(0)) {
                values.add(tokenizer.getFieldText(0));
            }
        }
        return values;
    }
}
