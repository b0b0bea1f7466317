package dev.lakeferry.connector.delta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.cli.CliResult;
import dev.lakeferry.io.context.ContextOverrides;
import dev.lakeferry.protocol.StreamReport;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@IntegrationTest
class DeltaSourceTest extends DeltaDestinationTestBase {
    private final Postgres postgres = Postgres.getShared();
    private final String database = postgres.createUniqueDatabase();

    @RegisterExtension
    final ContextOverrides context = new ContextOverrides();

    private String formatStream(String path, String fields) {
        return Manifests.formatStream(
                "t", "target", "delta: {path: %s/%s}, %s".formatted(lake.getBasePath(), path, fields));
    }

    private CliResult copyToPostgres(String stream, String mode) {
        return runManifests(Manifests.formatPostgresConnection("db", postgres, database)
                + stream
                + Manifests.formatSync("t", "db", "").replace("Append", mode));
    }

    @Test
    void copiesChangedAzuriteTableToPostgres() {
        lake = DeltaTableFixture.createInAzurite(tempDirectory);
        lake.runSparkSql(
                "CREATE TABLE $t USING delta PARTITIONED BY (p) TBLPROPERTIES ('delta.enableDeletionVectors' = true) "
                        + "AS SELECT id, map('k', array(id)) AS m, TIMESTAMP'2024-01-02 03:04:05' AS seen, 'a:%' AS p FROM range(0, 30000, 1, 1)",
                "DELETE FROM $t WHERE id % 3 = 0");
        assertThat(copyToPostgres(formatStream("t", PRIMARY_KEY), "Merge").assertSucceeded())
                .extracting(StreamReport::rowsWritten, report -> report.cursor().value())
                .containsExactly(20_000L, "1");
        assertThat(
                        postgres.query(
                                database,
                                "SELECT count(*), min(p) FROM t WHERE id % 3 > 0 AND (m -> 'k' ->> 0)::int = id AND seen = '2024-01-02 03:04:05Z'"))
                .containsExactly(List.of("20000", "a:%"));
        assertThat(copyToPostgres(formatStream("t", PRIMARY_KEY), "Merge")
                        .assertSucceeded()
                        .rowsWritten())
                .isZero();
        lake.runSparkSql("DELETE FROM $t WHERE id > 1");
        assertThat(copyToPostgres(formatStream("t", ""), "Replace")
                        .assertSucceeded()
                        .rowsWritten())
                .isEqualTo(1);
        assertThat(CliResult.run(
                                "preview",
                                "-f",
                                writeManifests(formatStream("t", "columns: [{name: p}], undeclaredColumns: Ignore")),
                                "--stream",
                                "t",
                                "-o",
                                "jsonl")
                        .out())
                .isEqualTo("{\"p\":\"a:%\"}\n");
    }

    @Test
    void appliesDeletionVectorsToSlicesOfAFile() {
        try {
            lake.runSparkSql(
                    "SET parquet.block.size = 4000",
                    "CREATE TABLE $t USING delta TBLPROPERTIES ('delta.enableDeletionVectors' = true) AS SELECT id FROM range(0, 9000, 1, 2)");
        } finally {
            lake.runSparkSql("RESET parquet.block.size");
        }
        lake.runSparkSql("DELETE FROM $t WHERE id % 7 = 0");
        context.setMaxSplitBytes(6000);

        copyToPostgres(formatStream("t", ""), "Replace").assertSucceeded();
        assertThat(postgres.query(database, "SELECT count(*), count(DISTINCT id) FILTER (WHERE id % 7 > 0) FROM t"))
                .containsExactly(List.of("7714", "7714"));
    }

    @Test
    void reportsMisconfiguration() throws IOException {
        putFile("a.csv", "id\n1\n");
        runAppend().assertSucceeded();
        copyToPostgres(formatStream("nope", ""), "Replace")
                .assertFailed(2, "there is no Delta table at", "spec.delta.path");
        copyToPostgres(formatStream("t", ""), "Append").assertFailed(2, "would add all its rows again");
        copyToPostgres(Manifests.formatStream("t", "target", "files: {path: 't/*.parquet'}"), "Replace")
                .assertFailed(2, "spec.delta.path");
        runManifests(formatStream("t", "")
                        + lake.adaptManifests(Manifests.formatSync("t", "target", "incremental: false")))
                .assertFailed(2, "that it is loaded into");

        Path commit = lake.resolvePath("t/_delta_log/00000000000000000000.json");
        String log = Files.readString(commit);
        Map.of(
                        "../../in/part-", "outside its directory",
                        "file:/tmp/part-", "outside its directory",
                        "gone-", "which is missing",
                        "\"", "cannot be used")
                .forEach((path, problem) -> {
                    new TestDirectory(commit.getParent())
                            .write(commit.getFileName().toString(), log.replace("part-", path));
                    copyToPostgres(formatStream("t", ""), "Replace").assertFailed(2, problem);
                });
    }

    @Test
    void storesUnsupportedTypesAsTextAndRejectsInfinity() {
        postgres.execute(
                database,
                "CREATE TABLE s AS SELECT 'f23e4567-e89b-12d3-a456-426614174000'::uuid AS u, '10:00'::time AS tm, 1.50::numeric AS n, "
                        + "'\"x\"'::jsonb AS j, d::date FROM unnest(ARRAY['2024-01-02', 'infinity']) AS d");
        StreamReport report = runManifests(Manifests.formatPostgresConnection("db", postgres, database)
                        + Manifests.formatStream("t", "db", "table: {name: s}")
                        + lake.adaptManifests(
                                Manifests.formatSync("t", "target", "incremental: false, onBadRecord: Skip")))
                .assertSucceeded();
        assertThat(report.badRecords()).singleElement().asString().contains("'infinity' is outside the table's range");
        assertThat(queryRows()).containsExactly("f23e4567-e89b-12d3-a456-426614174000|10:00:00|1.50|\"x\"|2024-01-02");
    }
}
