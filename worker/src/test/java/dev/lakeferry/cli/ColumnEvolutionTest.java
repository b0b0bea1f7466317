package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.connector.DestinationFixture;
import dev.lakeferry.connector.DuckDbFixture;
import dev.lakeferry.connector.ParquetFilesFixture;
import dev.lakeferry.connector.PostgresFixture;
import dev.lakeferry.connector.delta.DeltaTableFixture;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.Manifests;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@IntegrationTest
class ColumnEvolutionTest {
    @Nested
    class InPostgres extends DatabaseColumnEvolutionContract {
        @Override
        DestinationFixture createDestination() {
            return PostgresFixture.create();
        }

        @Override
        String readField(String name) {
            return "s ->> '%s'".formatted(name);
        }

        @Test
        void keepsTypesThatAViewDependsOn() throws Exception {
            putFile("a.csv", "id,zip,note\n1,80331,\n");
            load("").assertSucceeded();
            execute("CREATE VIEW v AS TABLE t");
            putFile("b.csv", "id,zip,note\n2,10115,5\n");

            assertThat(load(ZIP_AS_STRING).assertSucceeded().warnings())
                    .singleElement()
                    .asString()
                    .contains("keeps the type int64", "view v");
            refresh("").assertSucceeded();
            assertThat(query("SELECT zip + 1, note || '!' FROM v ORDER BY id"))
                    .containsExactly("80332|null", "10116|5!");
        }

        @ParameterizedTest
        @CsvSource({
            "timestamp,timestamptz,true",
            "timestamp,timestamptz,false",
            "timestamptz,timestamp,true",
            "timestamptz,timestamp,false"
        })
        void followsTheAdviceForAChangedTimestampTypeOfTheSourceTable(
                String oldType, String newType, boolean isFullRefresh) throws Exception {
            String stream = "table: {name: source}, cursor: {column: id}";
            String sync = Manifests.formatSync("t", "target", "");
            execute(
                    "SET TimeZone = 'UTC'; CREATE TABLE source (id int PRIMARY KEY, seen %s); INSERT INTO source VALUES (1, '2031-03-25 08:00')"
                            .formatted(oldType));
            runManifests(Manifests.formatStream("t", "target", stream) + sync).assertSucceeded();
            execute(
                    "SET TimeZone = 'UTC'; ALTER TABLE source ALTER seen TYPE %s; INSERT INTO source VALUES (2, '2031-03-26 09:00')"
                            .formatted(newType));

            CliResult failure = runManifests(Manifests.formatStream("t", "target", stream) + sync)
                    .assertFailed(3, "column 'seen'", "full refresh", "declare the column as timestamptz");
            assertThat(failure.err()).doesNotContain("files.");

            if (isFullRefresh) {
                runManifests(Manifests.formatStream("t", "target", stream) + sync, "--full-refresh")
                        .assertSucceeded();
            } else {
                runManifests(Manifests.formatStream(
                                        "t", "target", stream + ", columns: [{name: seen, type: timestamptz}]")
                                + sync)
                        .assertSucceeded();
            }
            String offset = isFullRefresh && newType.equals("timestamp") ? "" : "+00";
            assertThat(select("seen")).containsExactly("2031-03-25 08:00:00" + offset, "2031-03-26 09:00:00" + offset);
        }

        @Test
        void appliesChangedSourceTypeOnFullRefresh() throws Exception {
            String manifests = Manifests.formatStream("t", "target", "table: {name: source}, cursor: {column: id}")
                    + Manifests.formatSync("t", "target", "");
            execute("CREATE TABLE source (id int PRIMARY KEY, zip int); INSERT INTO source VALUES (1, 80331)");
            runManifests(manifests).assertSucceeded();
            execute("ALTER TABLE source ALTER zip TYPE text; INSERT INTO source VALUES (2, '01067')");
            runManifests(manifests).assertFailed(3, "column 'zip'");

            runManifests(manifests, "--full-refresh").assertSucceeded();
            assertThat(select("zip")).containsExactly("80331", "01067");
        }
    }

    @Nested
    class InDuckDb extends DatabaseColumnEvolutionContract {
        @Override
        DestinationFixture createDestination() {
            return new DuckDbFixture(tempDirectory, "a.duckdb");
        }
    }

    @Nested
    class InDelta extends TableColumnEvolutionContract {
        private DeltaTableFixture lake;

        @Override
        DestinationFixture createDestination() {
            lake = DeltaTableFixture.createLocal(tempDirectory);
            return lake;
        }

        @Override
        void renameZipToPostcode() {
            lake.runSparkSql(
                    "ALTER TABLE $t SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name')",
                    "ALTER TABLE $t RENAME COLUMN zip TO postcode");
        }

        @Test
        void convertsPartitionValuesAndMappedStructsForSpark() throws Exception {
            String sync =
                    Manifests.formatSync("t", "target", "").replace("table: {", "table: {partitionBy: [zip, day]");
            String stream = "files: {path: '*'}, ";
            DuckDbFiles.writeParquet(
                    tempDirectory.resolve("in/a.parquet"),
                    "SELECT 1 AS id, 80331 AS zip, DATE '2031-03-25' AS day, {'a b': 1} AS s");
            runManifests(Manifests.formatStream("t", "source", stream) + sync).assertSucceeded();
            DuckDbFiles.writeParquet(
                    tempDirectory.resolve("in/b.parquet"),
                    "SELECT 2 AS id, '01067' AS zip, TIMESTAMP '2031-03-26 08:30:00' AS day, {'a b': 2, c: 'new'} AS s");
            runManifests(Manifests.formatStream("t", "source", stream + ZIP_AS_STRING) + sync)
                    .assertSucceeded();

            assertThat(lake.runSparkSql("SELECT zip, CAST(day AS string), s.`a b`, s.c FROM $t ORDER BY id"))
                    .containsExactly("80331|2031-03-25 00:00:00|1|null", "01067|2031-03-26 08:30:00|2|new");
        }
    }

    @Nested
    class InParquetFiles extends ColumnEvolutionContract {
        @Override
        DestinationFixture createDestination() {
            return new ParquetFilesFixture(tempDirectory.resolve("out"), ".");
        }

        /** A union of the files would turn the decimals into floats, so this reads each file with its own type. */
        @Override
        List<String> selectExactly(String column) throws SQLException {
            List<String> values = new ArrayList<>();
            for (String file : query("FROM glob('%s/out/t/*.parquet') ORDER BY 1".formatted(tempDirectory))) {
                values.addAll(query("SELECT CAST(%s AS text) FROM '%s' ORDER BY id".formatted(column, file)));
            }
            return values;
        }
    }
}
