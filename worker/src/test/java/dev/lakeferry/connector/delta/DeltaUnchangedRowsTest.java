package dev.lakeferry.connector.delta;

import static dev.lakeferry.io.context.TestWorkerContext.WORKER_CONTEXT;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.connector.jdbc.SqlExecutor;
import dev.lakeferry.engine.LoadFixtures;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.local.LocalStore;
import dev.lakeferry.protocol.RunIdentity;
import dev.lakeferry.spi.destination.Destination;
import dev.lakeferry.testkit.TestDirectory;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Tests which data files a merge rewrites. */
class DeltaUnchangedRowsTest extends DeltaDestinationTestBase {
    private static final String COLUMNS = """
            primaryKey: [id], latestBy: version, columns: [{name: n, type: 'decimal(5,2)'}, {name: w, type: 'decimal(30,2)'},
              {name: f, type: float32}, {name: d, type: float64}, {name: j, type: json}, {name: u, type: uuid},
              {name: nested, type: 'list<struct<x: float64, s: string>>'}]""".replace('\n', ' ');

    private static final String VALUES = """
            "version":5,"n":1.5,"w":2,"f":0.1,"d":"NaN","j":{"a":1},"u":"f23e4567-e89b-12d3-a456-426614174000","nested":[{"x":0,"s":null}]""";

    private List<String> listRemovedPartitions() {
        return lake.readActions("remove").stream()
                .map(action -> action.get("path").asString().replaceAll("id=(\\d+)/.*", "$1"))
                .toList();
    }

    private void mergeRows(String fileName, List<String> values) {
        putFile(
                fileName,
                IntStream.range(0, values.size())
                        .mapToObj(id -> "{\"id\":%d,%s}\n".formatted(id, values.get(id)))
                        .collect(joining()));
        assertThat(runSync("Merge", COLUMNS, "partitionBy: [id]", "")
                        .assertSucceeded()
                        .rowsWritten())
                .isEqualTo(values.size());
    }

    @Test
    void rewritesOnlyFilesWithAValueThatIsNotIdentical() throws Exception {
        List<String> newValues = List.of(
                VALUES,
                VALUES.replace("1.5", "1.51"),
                VALUES.replace("1.5", "1.50").replace("\"w\":2", "\"w\":2.00"),
                VALUES.replace("\"x\":0", "\"x\":-0.0"),
                VALUES.replace("\"version\":5", "\"version\":4").replace("1.5", "9"),
                VALUES.replace("\"a\":1", "\"a\":1.0"),
                VALUES.replace("null", "\"\""),
                VALUES.replace("}]", "},null]"),
                VALUES.replace("174000", "174001"),
                VALUES.replace("\"NaN\"", "null"));
        mergeRows("a.jsonl", Collections.nCopies(newValues.size(), VALUES));
        mergeRows("b.jsonl", Collections.nCopies(newValues.size(), VALUES));
        assertThat(lake.readActions("add")).hasSize(newValues.size());

        mergeRows("c.jsonl", newValues);
        assertThat(listRemovedPartitions()).containsExactlyInAnyOrder("1", "3", "5", "6", "7", "8", "9");
    }

    @Test
    void findsAChangeAfterManyUnchangedRows() throws Exception {
        String rows = IntStream.range(0, 20_000).mapToObj(id -> id + ",old\n").collect(joining("", "id,v\n", ""));
        putFile("a.csv", rows);
        runMerge().assertSucceeded();
        putFile("b.csv", rows.replace("19999,old", "19999,new"));
        runMerge().assertSucceeded();
        assertThat(queryValues()).containsExactly("new|1", "old|19999");
    }

    @Test
    void mergesAgainIfAnUnchangedFileIsRemovedBeforeTheCommit() throws Exception {
        putFile("a.csv", "id,v\n1,kept\n");
        runMerge().assertSucceeded();
        putFile("b.csv", "id,v\n1,kept\n2,added\n");
        AtomicBoolean hasRemovedFile = new AtomicBoolean();
        ObjectStore store = LoadFixtures.interceptStoreCalls("publish", lake.openStore(), _ -> {
            if (!hasRemovedFile.getAndSet(true)) {
                new TestDirectory(lake.resolvePath("t/_delta_log"))
                        .write(
                                "%020d.json".formatted(1),
                                "{\"remove\":{\"path\":%s,\"deletionTimestamp\":1,\"dataChange\":true}}\n"
                                        .formatted(lake.readActions("add")
                                                .getFirst()
                                                .get("path")));
            }
        });
        try (Destination table = lake.openDestination(store)) {
            LoadFixtures.runLoad(
                    new LocalStore(tempDirectory.resolve("in"), "in", tempDirectory, WORKER_CONTEXT.executor()),
                    table,
                    SyncSpec.Mode.MERGE,
                    RunIdentity.forCommandLine());
        }
        assertThat(hasRemovedFile).isTrue();
        assertThat(queryValues()).containsExactly("added|1", "kept|1");
    }

    /** Returns each value of the column {@code v} with its row count. */
    private List<String> queryValues() throws SQLException {
        try (Connection connection = lake.connect()) {
            return new SqlExecutor(connection)
                    .queryText("SELECT v || '|' || count(*) FROM t GROUP BY v ORDER BY v", row -> row.getString(1));
        }
    }
}
