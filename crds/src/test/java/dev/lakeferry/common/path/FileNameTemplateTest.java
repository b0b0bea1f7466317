package dev.lakeferry.common.path;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileNameTemplateTest {
    private static final FileNameTemplate.CommitInfo COMMIT = new FileNameTemplate.CommitInfo(
            Instant.parse("2027-01-03T04:05:06.789012Z"), UUID.fromString("0123abcd-0000-0000-0000-000000000000"));

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            {table_name}/{load_id}.{file_id}.{ext} => raw/t$1/1798949106.789012.0123abcd0012.csv.gz
            Airbyte => raw/t$1/2027_01_03_1798949106789_12.csv.gz
            {table_name}/{schema_name}/{load_id} => t$1/raw/1798949106.789012-12.csv.gz
            {YYYY} {YY} {Y} {MMMM} {MMM} {MM} {M} {DD} {D} {Q}/{file_id} => raw/2027 27 2027 january jan 01 1 03 3 1/0123abcd0012.csv.gz
            {HH} {H} {mm} {m} {ss} {s} {SSSS} {SSS} {SS} {S} {dddd} {ddd} {dd} {d}/{file_id} => raw/04 4 05 5 06 6 7890 789 78 7 sunday sun su 0/0123abcd0012.csv.gz
            {curr_date} {timestamp} {load_package_timestamp_ms} (.) {file_id} => raw/2027-01-03 1798949106 1798949106789 (.) 0123abcd0012.csv.gz
            """)
    void expandsPlaceholdersAndMatchesGeneratedPaths(String template, String expectedPath) {
        FileNameTemplate layout = FileNameTemplate.parse(template);
        FileNameTemplate.TableInfo table = new FileNameTemplate.TableInfo("raw", "t$1", "sync", "csv.gz");
        assertThat(layout.formatPath(table, COMMIT, 12))
                .isEqualTo(expectedPath)
                .matches(layout.createPathPattern(table));
        assertThat("raw/t$1/orders.csv.gz").doesNotMatch(layout.createPathPattern(table));
    }

    @Test
    void omitsNamespaceDirectoryWithoutNamespace() {
        FileNameTemplate.TableInfo table = new FileNameTemplate.TableInfo(null, "t", "sync", "csv");
        assertThat(FileNameTemplate.parse("Airbyte").formatPath(table, COMMIT, 0))
                .isEqualTo("t/2027_01_03_1798949106789_0.csv");
        assertThat(FileNameTemplate.parse("{schema_name}/{load_id}").formatPath(table, COMMIT, 0))
                .isEqualTo("sync/1798949106.789012.csv");
    }
}
