package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.TestDirectory;
import org.junit.jupiter.api.Test;

/** Tests Hive partition columns and the columns of headerless files. */
class FileColumnsTest extends AzureSourceTestBase {
    private String describeColumns() {
        return query("SELECT string_agg(column_name || ' ' || data_type, ', ' ORDER BY ordinal_position) "
                        + "FROM information_schema.columns WHERE table_name = 't' AND column_name <> '_source_file'")
                .getFirst();
    }

    @Test
    void addsHivePartitionColumns() {
        putBlob("resourceId=/LOGS/y=2027/m=01/day=2027-01-02/m=00/at=10%3A30 5%/k=x/id=9/a=b.csv", "ID\n1\n");
        putBlob("y=__HIVE_DEFAULT_PARTITION__/b.csv", "id\n2\n");
        putBlob("y=2028/empty.csv", "");
        runSync("**").assertSucceeded();
        assertThat(describeColumns())
                .isEqualTo("ID bigint, resourceId text, y bigint, m text, day date, m_2 text, at text, k text");
        assertThat(query("SELECT \"ID\", \"resourceId\", y, m, day, m_2, at FROM t ORDER BY 1"))
                .containsExactly("1|null|2027|01|2027-01-02|00|10:30 5%", "2|null|null|null|null|null|null");
    }

    @Test
    void infersMonthPartitionAsText() {
        putBlob("month=12/shard=3/a.csv", "id\n1\n");
        runSync("**").assertSucceeded();
        putBlob("month=01/shard=10/a.csv", "id\n2\n");
        runSync("**").assertSucceeded();
        assertThat(describeColumns()).isEqualTo("id bigint, month text, shard bigint");
        assertThat(query("SELECT month FROM t ORDER BY id")).containsExactly("12", "01");
    }

    @Test
    void ignoresHivePartitionsWhenDisabled() {
        putBlob("y=2027/a.csv", "id\n1\n");
        runSync(writeManifests(formatAccountKeyConnection(proxy.getEndpoint()), "**", "hivePartitioning: false", ""))
                .assertSucceeded();
        assertThat(describeColumns()).isEqualTo("id bigint");
    }

    @Test
    void generatesColumnNamesForHeaderlessFile() {
        putBlob("a.log", "x,,1\ny,name,2\n");
        runSync("*.log#csv_headless").assertSucceeded();
        putBlob("b.log", "z,,3,more\n");
        runSync("*.log#csv_headless").assertSucceeded();
        assertThat(query("SELECT f0, f1, f2, f3 FROM t ORDER BY f2"))
                .containsExactly("x|null|1|null", "y|name|2|null", "z|null|3|more");
    }

    @Test
    void mapsHeaderlessFileByPositionOnlyIfColumnCountMatches() {
        postgres.execute(database, "CREATE TABLE t (id integer, y integer, name text, _source_file text)");
        putBlob("y=2027/a.log", "1,ann\n");
        runSync("**#csv_headless").assertSucceeded();
        putBlob("y=2027/b.log", "2\n");
        runSync("**#csv_headless")
                .assertFailed(
                        3, ErrorCode.COLUMN_COUNT_MISMATCH, "b.log has no header and 1 columns, but the table has 2");
        assertThat(query("SELECT id, y, name FROM t")).containsExactly("1|2027|ann");
    }

    @Test
    void mapsHeaderlessFileToDeclaredColumns() {
        putBlob("a.log", "007,ann,x\n");
        String stream = "files: {path: '%s/*#csv_headless'}, columns: ".formatted(container);
        assertThat(runPreview(stream + "[{name: id, type: int32}, {name: name}]"))
                .isEqualTo("{\"id\":7,\"name\":\"ann\",\"f2\":\"x\"}\n");
        assertThat(runPreview(stream + "[{name: name, from: f1}]"))
                .isEqualTo("{\"f0\":\"007\",\"name\":\"ann\",\"f2\":\"x\"}\n");
    }

    private String runPreview(String streamFields) {
        String manifests =
                formatAccountKeyConnection(proxy.getEndpoint()) + Manifests.formatStream("t", "lake", streamFields);
        return CliResult.run(
                        "preview", "-o", "jsonl", "-f", new TestDirectory(tempDirectory).write("m.yaml", manifests))
                .out();
    }
}
