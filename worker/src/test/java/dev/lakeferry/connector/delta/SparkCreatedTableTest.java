package dev.lakeferry.connector.delta;

import static dev.lakeferry.io.context.TestWorkerContext.WORKER_CONTEXT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.engine.LoadFixtures;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.StagedFile;
import dev.lakeferry.io.storage.local.LocalStore;
import dev.lakeferry.protocol.RunIdentity;
import dev.lakeferry.spi.destination.Destination;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests loads into Delta tables that Spark creates and continues to modify. */
class SparkCreatedTableTest extends DeltaDestinationTestBase {
    @Test
    void enforcesTableTypesAndConstraints() {
        lake.runSparkSql(
                "CREATE TABLE $t (id tinyint NOT NULL, n smallint, s varchar(3), st struct<a: int NOT NULL>, other double) USING delta");
        putFile("a.jsonl", "{\"ID\":\"01\",\"n\":-32768,\"s\":\"äöü\",\"st\":{\"a\":1},\"unwanted\":1}");
        String declaredColumns = "columns: [{name: id}, {name: n}, {name: s}, {name: st}], undeclaredColumns: Ignore";
        runSync("Append", declaredColumns, "", "").assertSucceeded();
        Map.of(
                        "{\"id\":128}", "outside the column's range",
                        "{\"id\":null}", "NOT NULL",
                        "{\"n\":1}", "lack the column 'id'",
                        "{\"id\":2,\"s\":\"abcd\"}", "longer than the column's 3",
                        "{\"id\":2,\"st\":{}}", "has no 'a'")
                .forEach((record, problem) -> {
                    putFile("b.jsonl", record);
                    runSync("Append", declaredColumns, "", "").assertFailed(3, "b.jsonl", problem);
                });
        assertThat(queryRows()).containsExactly("1|-32768|äöü|[1]|null");
    }

    @ParameterizedTest
    @ValueSource(strings = {"name", "id"})
    void mergesWithRenamedColumnsAndDeletionVectors(String mapping) {
        lake.runSparkSql(
                "CREATE TABLE $t (k int, gone string, st struct<x: int, y: array<struct<z: date>>>, seen timestamp, p string) USING delta PARTITIONED BY (p) "
                        + "TBLPROPERTIES ('delta.columnMapping.mode' = '%s', 'delta.enableDeletionVectors' = true)"
                                .formatted(mapping),
                "INSERT INTO $t SELECT id, 'dropped', struct(id, array(struct(DATE'2024-01-02'))), TIMESTAMP'2024-01-02 03:04:05.678901', 'a b' FROM range(1, 5, 1, 1)",
                "DELETE FROM $t WHERE k = 2",
                "ALTER TABLE $t RENAME COLUMN k TO id",
                "ALTER TABLE $t DROP COLUMNS (gone, st.x)");
        assertThat(lake.readActions("add").getLast().has("deletionVector")).isTrue();
        putFile("a.csv", "id,gone\n2,back\n3,new\n");
        runMerge().assertSucceeded();
        assertThat(lake.runSparkSql("SELECT id, gone, st.y[0].z, seen, p FROM $t ORDER BY id"))
                .containsExactly(
                        "1|null|2024-01-02|2024-01-02T03:04:05.678901Z|a b",
                        "2|back|null|null|null",
                        "3|new|2024-01-02|2024-01-02T03:04:05.678901Z|a b",
                        "4|null|2024-01-02|2024-01-02T03:04:05.678901Z|a b");
    }

    @Test
    void preservesWidenedAndJulianValuesOnRewrite() {
        try {
            lake.runSparkSql(
                    "SET spark.sql.parquet.datetimeRebaseModeInWrite = LEGACY",
                    "SET spark.sql.parquet.int96RebaseModeInWrite = LEGACY",
                    "SET TIME ZONE 'America/Los_Angeles'",
                    "CREATE TABLE $t (id int, a int, b int, c date, day date, seen timestamp, v string) USING delta TBLPROPERTIES ('delta.enableTypeWidening' = true, 'delta.feature.timestampNtz' = 'supported')",
                    "INSERT INTO $t VALUES (1, 2, 3, DATE'2024-01-02', DATE'0001-01-01', TIMESTAMP'1500-03-01 12:00:00.000001Z', 'old')");
        } finally {
            lake.runSparkSql(
                    "RESET spark.sql.parquet.datetimeRebaseModeInWrite",
                    "RESET spark.sql.parquet.int96RebaseModeInWrite",
                    "SET TIME ZONE 'UTC'");
        }
        lake.runSparkSql(
                "ALTER TABLE $t ALTER COLUMN a TYPE decimal(20,2)",
                "ALTER TABLE $t ALTER COLUMN b TYPE double",
                "ALTER TABLE $t ALTER COLUMN c TYPE timestamp_ntz");
        putFile("a.csv", "id,v\n1,new\n");
        runMerge().assertSucceeded();
        assertThat(queryRows())
                .containsExactly("1|2.00|3.0|2024-01-02T00:00|0001-01-01|1500-03-01T12:00:00.000001Z|new");
    }

    @Test
    void keepsLedgerAfterMaintenanceAndResetsItAfterReplaceTable() {
        for (int i = 1; i <= 3; i++) {
            putFile(i + ".csv", "id\n" + i + "\n");
            runAppend().assertSucceeded();
        }
        lake.runSparkSql(
                "ALTER TABLE $t SET TBLPROPERTIES ('delta.checkpointInterval' = 1)",
                "OPTIMIZE $t",
                "VACUUM $t RETAIN 0 HOURS");
        assertThat(lake.resolvePath("t").toFile().list((_, name) -> name.matches("part.*parquet")))
                .hasSize(1);
        putFile("4.csv", "id\n4\n");
        assertThat(runAppend().assertSucceeded().filesLoaded()).isEqualTo(1);
        assertThat(queryRows()).containsExactly("1", "2", "3", "4");
        lake.runSparkSql("DELETE FROM $t");
        assertThat(runAppend().assertSucceeded().filesLoaded()).isZero();
        lake.runSparkSql("REPLACE TABLE $t (id string) USING delta");
        assertThat(runAppend().assertSucceeded().filesLoaded()).isEqualTo(4);
        assertThat(runAppend().assertSucceeded().filesLoaded()).isZero();
        assertThat(queryRows()).containsExactly("1", "2", "3", "4");
    }

    /** Spark commits immediately before Lakeferry publishes its commit file. */
    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "APPEND;INSERT INTO $t VALUES (3, 'spark');1|old,1|ours,2|old,3|ours,3|spark",
                "MERGE;INSERT INTO $t VALUES (4, 'spark');1|ours,2|old,3|ours,4|spark",
                "MERGE;INSERT INTO $t VALUES (3, 'spark');1|ours,2|old,3|ours",
                "MERGE;DELETE FROM $t WHERE id = 2;1|ours,3|ours",
                "MERGE;ALTER TABLE $t ADD COLUMN more int;1|ours|null,2|old|null,3|ours|null"
            })
    void preservesConcurrentCommit(SyncSpec.Mode mode, String concurrentSql, String expected) {
        lake.runSparkSql("CREATE TABLE $t USING delta AS SELECT id, 'old' AS v FROM range(1, 3, 1, 1)");
        putFile("a.csv", "id,v\n1,ours\n3,ours\n");
        AtomicBoolean hasCommittedConcurrently = new AtomicBoolean();
        ObjectStore store = LoadFixtures.interceptStoreCalls("publish", lake.openStore(), file -> {
            if (((StagedFile) file).path().endsWith(".json") && !hasCommittedConcurrently.getAndSet(true)) {
                lake.runSparkSql(concurrentSql);
            }
        });
        try (Destination table = lake.openDestination(store)) {
            LoadFixtures.runLoad(
                    new LocalStore(tempDirectory.resolve("in"), "in", tempDirectory, WORKER_CONTEXT.executor()),
                    table,
                    mode,
                    RunIdentity.forCommandLine());
        }
        assertThat(lake.runSparkSql("SELECT * FROM $t ORDER BY id, v")).containsExactly(expected.split(",", -1));
        assertThat(lake.resolvePath("t").toFile().list((_, name) -> name.matches("part.*parquet")))
                .hasSameSizeAs(lake.readActions("add"));
    }

    @Test
    void writesToTablesWithSupportedFeatures() {
        lake.runSparkSql(
                "CREATE TABLE $t (id int) USING delta CLUSTER BY (id) TBLPROPERTIES ('delta.enableRowTracking' = true, 'delta.enableChangeDataFeed' = true, "
                        + "'delta.enableInCommitTimestamps' = true, 'delta.checkpointPolicy' = 'v2', 'delta.checkpointInterval' = 2)");
        for (int i = 1; i <= 4; i++) {
            putFile(i + ".csv", "id\n" + i + "\n");
            runAppend().assertSucceeded();
            if (i == 3) {
                lake.runSparkSql("INSERT INTO $t VALUES (9)");
            }
        }
        assertThat(lake.runSparkSql("SELECT count(*), count(DISTINCT _metadata.row_id), sum(id) FROM $t"))
                .containsExactly("5|5|19");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '"',
            value = {
                "Append;id int;'delta.constraints.positive' = 'id > 0';uses checkConstraints",
                "Append;id int, n int DEFAULT 7;'delta.feature.allowColumnDefaults' = 'supported';uses allowColumnDefaults",
                "Append;id int, v variant;a = b;type variant",
                "Append;id int;'delta.setTransactionRetentionDuration' = '1 day';uses delta.setTransactionRetentionDuration",
                "Append;id int;'delta.enableIcebergCompatV2' = true;uses icebergCompatV2",
                "Append;id int;a = b;needs the feature timestampNtz",
                "Append;id int, n void;a = b;type void",
                "Append;id int, seen string;'delta.enableChangeDataFeed' = true;reserves the column name '_change_type'",
                "Merge;id char(5), seen string;a = b;uses char(n)",
                "Replace;id int, seen string;'delta.appendOnly' = true;uses appendOnly",
                "Merge;id int, seen string;'delta.enableChangeDataFeed' = true;uses changeDataFeed",
                "Merge;id int, seen string;'delta.enableRowTracking' = true;uses rowTracking"
            })
    void rejectsUnsupportedFeatureBeforeWriting(String mode, String columns, String property, String problem) {
        boolean isAddedLater = property.contains("constraints");
        lake.runSparkSql("CREATE TABLE $t (%s) USING delta TBLPROPERTIES (%s)"
                .formatted(columns, isAddedLater ? "a = b" : property)
                .replace("a = b", "'a' = 'b'"));
        if (isAddedLater) {
            lake.runSparkSql("ALTER TABLE $t ADD CONSTRAINT positive CHECK (id > 0)");
        }
        putFile(
                "a.csv",
                "id,seen,%s\n1,2024-01-02 10:00:00,x\n"
                        .formatted(problem.contains("_change_type") ? "_change_type" : "more"));
        runSync(mode, PRIMARY_KEY, "", "").assertFailed(2, "the Delta table", problem);
        assertThat(lake.resolvePath("t").toFile().list()).containsExactly("_delta_log");
    }

    @Test
    void preservesCheckpointWithStructOnlyStatistics() {
        lake.runSparkSql(
                "CREATE TABLE $t (id bigint) USING delta TBLPROPERTIES ('delta.checkpointInterval' = 1, 'delta.checkpoint.writeStatsAsJson' = false, 'delta.checkpoint.writeStatsAsStruct' = true)",
                "INSERT INTO $t VALUES (1)");
        putFile("a.csv", "id\n2\n");

        runAppend().assertSucceeded();

        assertThat(lake.resolvePath("t/_delta_log/_last_checkpoint")).content().contains("\"version\":1,");
        assertThat(queryRows()).containsExactly("1", "2");
    }

    @Test
    void marksOnlyAppendAsBlind() {
        putFile("a.csv", "id\n1\n");
        runAppend().assertSucceeded();
        putFile("b.csv", "id\n2\n");
        runMerge().assertSucceeded();
        runSync("Replace", "", "", "").assertSucceeded();

        assertThat(lake.readActions("commitInfo"))
                .map(commit -> commit.get("isBlindAppend").asBoolean())
                .containsExactly(true, false, false);
    }

    @Test
    void rejectsMergeOnPartitionTimestampWithoutZone() {
        lake.runSparkSql(
                "CREATE TABLE $t (id int, v int, at timestamp) USING delta PARTITIONED BY (at)",
                "INSERT INTO $t VALUES (1, 0, TIMESTAMP'2024-01-02 03:00:00')");
        try {
            lake.runSparkSql(
                    "SET spark.databricks.delta.write.utcTimestampPartitionValues = false",
                    "INSERT INTO $t VALUES (2, 0, TIMESTAMP'2024-01-02 04:00:00')");
        } finally {
            lake.runSparkSql("RESET spark.databricks.delta.write.utcTimestampPartitionValues");
        }
        putFile("a.csv", "id,v\n1,1\n");
        runMerge().assertSucceeded();
        putFile("b.csv", "id,v\n2,1\n");
        runMerge().assertFailed(2, "'2024-01-02 04:00:00' with no time zone");
    }
}
