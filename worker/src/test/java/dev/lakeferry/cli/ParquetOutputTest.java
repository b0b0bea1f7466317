package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.api.ReadSupport;
import org.apache.parquet.hadoop.example.GroupReadSupport;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.Test;

/** Files that DuckDB wrote are written again, and DuckDB and parquet-java compare the two. */
class ParquetOutputTest extends ExportTestBase {
    private static final String FLAT_TABLE_QUERY = """
            SELECT i AS id, (hash(i) % 500000)::INT - 1000 AS customer, 'SKU-' || hash(i + 1) % 100000 AS sku, (hash(i + 2) % 50)::INT AS quantity,
              ((hash(i + 3) % 1000000)::BIGINT / 100 - 50)::DECIMAL(10,2) AS price, (hash(i + 4) % 1000)::BIGINT / 1000 - 0.5 AS discount, hash(i + 5) % 2 = 0 AS paid,
              DATE '1969-01-01' + (hash(i + 6) % 3000)::INT AS day, CASE WHEN i % 10 > 0 THEN to_timestamp(1600000000 + hash(i + 7) % 200000000) END AS shipped,
              ['DE', 'é', '東', '', 'zz'][1 + (hash(i + 8) % 5)::INT] AS country, md5(i::text)::UUID::text AS token, (i - 150000)::DECIMAL(38,3) AS wide,
              i // 1000 AS runs, NULL::INT AS nothing, (i / 3)::FLOAT AS single
            FROM range(300000) AS r (i)""";

    private Path rewriteAndCompare(String query) throws Exception {
        Files.createDirectories(tempDirectory.resolve("in"));
        Path original = DuckDbFiles.writeParquet(tempDirectory.resolve("in/a.parquet"), query);
        executeSync("in", "files: {path: a.parquet}", formatFilesDestination(""), "mode: Replace")
                .assertSucceeded();
        String digest = "SELECT count(*), sum(hash(t::text)) FROM '%s' AS t";
        assertThat(DuckDbFiles.query(digest.formatted(listOutputFiles().getFirst())))
                .isEqualTo(DuckDbFiles.query(digest.formatted(original)));
        return original;
    }

    @Test
    void matchesDuckDbFileSizeAndWritesExactStatistics() throws Exception {
        Path original = rewriteAndCompare(FLAT_TABLE_QUERY);
        assertThat((double) Files.size(listOutputFiles().getFirst())).isLessThan(1.15 * Files.size(original));
        assertThat(DuckDbFiles.query(
                        "SELECT DISTINCT path_in_schema FROM parquet_metadata(%s) WHERE encodings LIKE '%%DICTIONARY%%'"
                                .formatted(formatOutputGlob())))
                .contains("country", "quantity", "day")
                .doesNotContain("id", "token");
        assertThat(DuckDbFiles.query("SELECT logical_type FROM parquet_schema(%s) WHERE name = 'shipped'"
                                .formatted(formatOutputGlob()))
                        .getFirst())
                .contains("MICROS=MicroSeconds");
        for (String column : DuckDbFiles.query(
                "SELECT column_name || ' ' || column_type FROM (DESCRIBE FROM %s)".formatted(formatOutputGlob()))) {
            String[] nameAndType = column.split(" ", 2);
            assertThat(DuckDbFiles.query("""
                    SELECT min(stats_min_value::%2$s)::text, max(stats_max_value::%2$s)::text, sum(stats_null_count) FROM parquet_metadata(%3$s)
                    WHERE path_in_schema = '%1$s'""".formatted(nameAndType[0], nameAndType[1], formatOutputGlob()))
                            .getFirst()
                            .replace("-0.0|", "0.0|"))
                    .as(column)
                    .isEqualTo(DuckDbFiles.query(
                                    "SELECT min(%1$s)::text, max(%1$s)::text, count(*) - count(%1$s) FROM '%2$s'"
                                            .formatted(nameAndType[0], original))
                            .getFirst());
        }
    }

    @Test
    void omitsMinMaxForNanOrLongValue() throws Exception {
        rewriteAndCompare("FROM (VALUES (1::DOUBLE, 'a'), ('NaN'::DOUBLE, repeat('z', 1000))) AS v (x, s)");
        assertThat(DuckDbFiles.query("SELECT stats_max_value FROM parquet_metadata(%s)".formatted(formatOutputGlob())))
                .containsExactly("null", "null");
    }

    @Test
    void writesNestedNullsAcrossPages() throws Exception {
        Path original = rewriteAndCompare("""
                SELECT i, CASE i % 5 WHEN 0 THEN NULL WHEN 1 THEN [] WHEN 2 THEN [NULL, []] ELSE [range(i % 9), [NULL, i]] END AS lists,
                  CASE i % 4 WHEN 0 THEN NULL WHEN 1 THEN {'a': NULL, 'm': MAP {}} ELSE {'a': i % 2 = 0, 'm': MAP {'k' || i: [{'x': i::text}, NULL], 'j': NULL}} END AS s
                FROM range(60000) AS r (i)""");
        assertThat(readWithParquetJava(listOutputFiles().getFirst()))
                .hasSize(60_000)
                .isEqualTo(readWithParquetJava(original));
    }

    private static List<String> readWithParquetJava(Path file) throws IOException {
        List<String> rows = new ArrayList<>();
        try (ParquetReader<Group> reader = new ParquetReader.Builder<Group>(new LocalInputFile(file)) {
            @Override
            protected ReadSupport<Group> getReadSupport() {
                return new GroupReadSupport();
            }
        }.usePageChecksumVerification().build()) {
            for (Group row = reader.read(); row != null; row = reader.read()) {
                rows.add(row.toString());
            }
        }
        return rows;
    }
}
