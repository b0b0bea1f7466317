package dev.lakeferry.connector.delta;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.TestDirectory;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Verifies that Spark reads the Delta tables that Lakeferry creates. */
class SparkReadCompatibilityTest extends DeltaDestinationTestBase {
    private static String formatColumns(String types) {
        return Arrays.stream(types.split(";"))
                .map(column -> "{name: '%s'}".formatted(column.replaceFirst(" ", "', type: '")))
                .collect(joining(",", "columns: [", "]"));
    }

    @Test
    void supportsTimeTravelInEveryMode() {
        putFile("a.csv", "id,v\n1,a\n2,b\n");
        runSync("Append", "", "", "").assertSucceeded();
        assertThat(readProtocol()).isEqualTo("{\"minReaderVersion\":1,\"minWriterVersion\":2}");
        runSync("Append", "", "", "incremental: false").assertSucceeded();
        putFile("a.csv", "id,v\n1,corrected\n");
        runSync("Append", "", "", "onFileChange: ReplaceRows").assertSucceeded();
        putFile("b.jsonl", "{\"id\":2,\"tag\":\"t\"}\n{\"id\":1,\"v\":\"merged\"}");
        runMerge().assertSucceeded();
        putFile("b.jsonl", "{\"id\":3.5}");
        runSync("Replace", "", "", "").assertSucceeded();

        assertThat(IntStream.range(0, 3)
                        .mapToObj(version -> lake.runSparkSql(
                                "SELECT id, v FROM $t VERSION AS OF %d ORDER BY id".formatted(version))))
                .containsExactly(List.of("1|a", "2|b"), List.of("1|a", "1|a", "2|b", "2|b"), List.of("1|corrected"));
        assertThat(lake.runSparkSql("SELECT id, v, tag FROM $t VERSION AS OF 3 ORDER BY id"))
                .containsExactly("1|merged|null", "2|null|t");
        assertThat(lake.runSparkSql("SELECT id, v FROM $t ORDER BY id")).containsExactly("1.0|corrected", "3.5|null");
        assertThat(lake.readActions("protocol")).hasSize(1);
    }

    @Test
    void readsUuidAndTimeOfAFilesDestination() {
        putFile(
                "a.csv",
                "u,t,us\nf23e4567-e89b-12d3-a456-426614174000,08:01:30.5,{f23e4567-e89b-12d3-a456-426614174001}\n");

        runManifests(Manifests.formatStream(
                                "t", "source", "files: {path: a.csv}, " + formatColumns("u uuid;t time;us list<uuid>"))
                        + Manifests.formatSync("t", "target", "")
                                .replace("table: {}", "files: {path: ., envelope: Airbyte, flattening: RootLevel}"))
                .assertSucceeded();

        assertThat(lake.runSparkSql("SELECT u, t, us[0], length(_airbyte_raw_id) FROM parquet.`%s`"
                        .formatted(lake.resolvePath("t"))))
                .containsExactly(
                        "f23e4567-e89b-12d3-a456-426614174000|08:01:30.5|f23e4567-e89b-12d3-a456-426614174001|36");
    }

    @Test
    void keepsTheTextOfAnInferredPartitionColumn() {
        putFile("a.csv", "id,ver\n1,1.1\n2,1.10\n");

        runSync("Append", "", "partitionBy: [ver]", "").assertSucceeded();

        assertThat(lake.runSparkSql("SELECT id, ver FROM $t ORDER BY id")).containsExactly("1|1.1", "2|1.10");
    }

    @Test
    void writesCorrectValuesAndStatistics() {
        String stream = formatColumns(
                "b boolean;i int32;l int64;f float32;d float64;n decimal(5,2);w decimal(38,10);s string;day date;ts timestamp;tz timestamptz;bin binary;j json;"
                        + "st struct<x:int32,y:struct<z:string>>;ls list<int64>;m map<string,date>");
        List<String> files = List.of(
                "{'b':true,'i':-7,'l':9223372036854775807,'f':0.1,'d':-1e-300,'n':-0.05,'w':1234567890123456789012345678.0123456789,'s':'é😀','day':'0001-01-01','ts':'1969-12-31 23:59:59.999999','tz':'2024-01-02T10:00:00.000001+02:00','bin':'/w==','j':{'a':1},'st':{'x':1,'y':{'z':'deep'}},'ls':[1,null],'m':{'k':'2024-02-29'}}\n{'st':{'y':null}}",
                "{'b':false,'i':8,'f':'NaN','d':'Infinity','w':0.0000000001,'s':'%s','day':'9999-12-31','ts':'9999-12-31 23:59:59.999999','tz':'0001-01-01T00:00:00Z','ls':[]}\n{'f':1.5,'d':0.0}"
                        .formatted("z".repeat(300)),
                "{'i':null}");
        for (int i = 0; i < files.size(); i++) {
            putFile(i + ".jsonl", files.get(i).replace('\'', '"'));
            runSync("Append", stream, "", "addSourceFile: false").assertSucceeded();
        }
        assertThat(readProtocol()).contains("\"readerFeatures\":[\"timestampNtz\"]");
        Map<String, Integer> filters = new LinkedHashMap<>();
        Stream.of(
                        "b",
                        "i = -7",
                        "l = 9223372036854775807",
                        "f = 0.1F",
                        "isnan(f) AND f > 2",
                        "d = -1e-300",
                        "d > 1e308",
                        "d = 0",
                        "n = -0.05",
                        "w = 1234567890123456789012345678.0123456789",
                        "w = 0.0000000001",
                        "s = 'é😀'",
                        "s LIKE 'zzz%'",
                        "day = DATE'0001-01-01'",
                        "day = DATE'9999-12-31'",
                        "ts = TIMESTAMP_NTZ'1969-12-31 23:59:59.999999'",
                        "ts = TIMESTAMP_NTZ'9999-12-31 23:59:59.999999'",
                        "tz = TIMESTAMP'2024-01-02 08:00:00.000001'",
                        "tz = TIMESTAMP'0001-01-01 00:00:00'",
                        "bin = X'FF' AND j = '{\"a\":1}'",
                        "st.y.z = 'deep' AND st.x = 1",
                        "st IS NOT NULL AND st.y IS NULL",
                        "ls = array(1L, NULL) AND m['k'] = DATE'2024-02-29'",
                        "size(ls) = 0")
                .forEach(filter -> filters.put(filter, 1));
        filters.put("i IS NULL", 3);
        assertThat(lake.runSparkSql(filters.keySet().stream()
                        .map(filter -> "SELECT \"%s\", count(*) FROM $t WHERE %s"
                                .formatted(filter.replace("\"", "\\\""), filter))
                        .collect(joining(" UNION ALL "))))
                .containsExactlyInAnyOrderElementsOf(filters.entrySet().stream()
                        .map(each -> each.getKey() + "|" + each.getValue())
                        .toList());
        assertThat(lake.readActions("add").getFirst().get("stats").asString())
                .contains("\"i\":-7", "\"z\":\"deep\"", "\"tz\":\"2024-01-02T08:00:00.001Z\"");
    }

    @Test
    void preservesPartitionValuesAndMovesRows() {
        String stream = PRIMARY_KEY + ", "
                + formatColumns(
                        "id int32;s string;day date;tz timestamptz;ts timestamp;n decimal(9,7);b boolean;f float64");
        String partitions = "partitionBy: [S, day, tz, ts, n, b, f]";
        putFile("a.csv", """
                id,s,day,tz,ts,n,b,f,v
                1,a/b=c%%20 é+.,0001-01-01,2024-01-02T10:00:00.000001+02:00,2024-01-02 10:00:00,0.0000001,true,1e-9,x
                2,,,,,,,,x
                3,%s,,,,,,,x
                4,..,,,,,,,x
                """.formatted("é".repeat(400)));
        runSync("Merge", stream, partitions, "").assertSucceeded();
        putFile("b.csv", "id,s\n2,moved\n");
        putFile("c.csv", "id,v\n1,y\n");
        runSync("Merge", stream, partitions, "").assertSucceeded();
        assertThat(lake.runSparkSql("SELECT id, left(s, 20), length(s), day, tz, ts, n, b, f, v FROM $t ORDER BY id"))
                .containsExactly(
                        "1|a/b=c%20 é+.|12|0001-01-01|2024-01-02T08:00:00.000001Z|2024-01-02T10:00|1E-7|true|1.0E-9|y",
                        "2|moved|5|null|null|null|null|null|null|x",
                        "3|" + "é".repeat(20) + "|400|null|null|null|null|null|null|x",
                        "4|..|2|null|null|null|null|null|null|x");
        putFile("d.csv", "id,s\n5,\"\"\n");
        runSync("Merge", stream, partitions, "").assertFailed(3, "d.csv, line 2, column 's'", "would turn into NULL");
        runSync("Merge", stream, "partitionBy: [v]", "").assertFailed(2, "is partitioned by [s, day", "not by [v]");
    }

    @Test
    void writesOneFilePerInterleavedPartition() {
        putFile(
                "a.csv",
                IntStream.range(0, 200_000)
                        .mapToObj(i -> i + "," + (i < 20_000 ? 0 : i % 50))
                        .collect(joining("\n", "id,p\n", "")));
        runSync("Append", "", "partitionBy: [nope]", "").assertFailed(2, "partitionBy names 'nope'");
        runSync("Append", "", "partitionBy: [id, p]", "addSourceFile: false").assertFailed(2, "by all of its columns");
        runSync("Append", "", "partitionBy: [p]", "").assertSucceeded();
        assertThat(lake.readActions("add")).hasSize(50);
        assertThat(lake.runSparkSql("SELECT count(DISTINCT id) FROM $t WHERE p = if(id < 20000, 0, id % 50)"))
                .containsExactly("200000");
    }

    @Test
    void enablesColumnMappingForSpecialNames() {
        putFile("a.csv", "id\n1\n");
        runAppend().assertSucceeded();
        putFile("b.csv", "id,Ship (date)\n2,2024-01-02\n");
        runAppend().assertSucceeded();
        assertThat(readProtocol()).isEqualTo("{\"minReaderVersion\":2,\"minWriterVersion\":5}");
        assertThat(lake.runSparkSql("INSERT INTO $t VALUES (3, NULL)", "SELECT id, `Ship (date)` FROM $t ORDER BY id"))
                .containsExactly("1|null", "2|2024-01-02", "3|null");
    }

    @Test
    void rewritesOnlyFilesWithMatchingKeys() {
        for (int file = 0; file < 4; file++) {
            int first = file;
            putFile(
                    file + ".csv",
                    IntStream.range(0, 5000)
                            .mapToObj(i -> first + 4 * i + ",old")
                            .collect(joining("\n", "id,v\n", "")));
            runMerge().assertSucceeded();
        }
        assertThat(lake.readActions("remove")).isEmpty();
        putFile("later.csv", "id,v\n4002,new\n20001,added\n");
        runMerge().assertSucceeded();
        assertThat(lake.readActions("remove"))
                .singleElement()
                .extracting(file -> file.get("path"))
                .isEqualTo(lake.readActions("add").get(2).get("path"));
        assertThat(lake.runSparkSql("SELECT v, count(*), min(id) FROM $t GROUP BY v ORDER BY v"))
                .containsExactly("added|1|20001", "new|1|4002", "old|19999|0");
    }

    @Test
    void keepsLedgerAcrossCheckpointsAndDeletesOldRecords() throws IOException {
        for (int i = 1; i <= 43; i++) {
            putFile(i + ".csv", "id\n" + i + "\n");
            assertThat(runAppend().assertSucceeded().filesLoaded()).isEqualTo(1);
        }
        for (int version = 0; version < 40; version++) {
            Files.delete(lake.resolvePath("t/_delta_log/%020d.json".formatted(version)));
        }
        assertThat(lake.resolvePath("t/_delta_log/_last_checkpoint")).content().contains("\"version\":40");
        assertThat(runAppend().assertSucceeded().filesSkipped()).isEqualTo(43);
        assertThat(lake.runSparkSql("SELECT count(*), sum(id) FROM $t")).containsExactly("43|946");

        File[] records = lake.resolvePath("t/_delta_log/_lakeferry").toFile().listFiles();
        assertThat(records).hasSize(24);
        Arrays.stream(records).forEach(File::delete);
        runAppend().assertFailed(2, "STATE_CORRUPT", "full refresh");
        assertThat(runSync("Replace", "", "", "").assertSucceeded().rowsWritten())
                .isEqualTo(43);
        assertThat(runAppend().assertSucceeded().filesSkipped()).isEqualTo(43);
    }

    @Test
    void rejectsNewTableInSharedDirectory() {
        putFile("a.csv", "id\n1\n");
        new TestDirectory(lake.resolvePath("")).write("t/2026/old.parquet", "");
        runAppend().assertFailed(2, "VACUUM would delete 2026/old.parquet");
        String both = Manifests.formatStream("t", "source", "files: {path: a.csv}")
                + Manifests.formatStream("u", "source", "files: {path: a.csv}")
                + lake.adaptManifests(Manifests.formatSync("t", "target", ""))
                        .replace("[{name: t}]", "[{name: t, as: sales}, {name: u, namespace: sales}]");
        runManifests(both).assertFailed(2, "t/u", "cannot be created within the table");
    }

    @Test
    void createsEmptyTableFromHeaderOnlyFile() {
        putFile("0.csv", "");
        assertThat(runAppend().assertSucceeded().filesLoaded()).isEqualTo(1);
        assertThat(lake.resolvePath("t/_delta_log")).doesNotExist();
        putFile("a.csv", "id\n");
        runAppend().assertSucceeded();
        assertThat(runAppend().assertSucceeded().filesSkipped()).isEqualTo(2);
        assertThat(lake.runSparkSql("SELECT count(id) FROM $t")).containsExactly("0");
    }

    @Test
    void recordsRejectedFilesInTable() {
        putFile("b.csv", "id\n1\n");
        runAppend().assertSucceeded();
        putFile("a.csv", "id\n1,2\n");
        putFile("c.csv", "id\n3,4\n");
        Supplier<Integer> commitsAfterRun = () -> {
            assertThat(runSync("Append", "", "", "onBadFile: Skip, addSourceFile: false")
                            .assertSucceeded()
                            .filesFailed())
                    .isEqualTo(2);
            return lake.readActions("txn").size();
        };
        int first = commitsAfterRun.get();
        assertThat(commitsAfterRun.get()).isEqualTo(first);
        assertThat(queryRows()).containsExactly("1");
    }
}
