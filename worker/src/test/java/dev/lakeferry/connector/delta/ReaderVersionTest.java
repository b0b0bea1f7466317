package dev.lakeferry.connector.delta;

import static dev.lakeferry.common.error.ErrorCode.DELTA_FEATURE_UNSUPPORTED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.cli.CliResult;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.testkit.IntegrationTest;
import org.junit.jupiter.api.Test;

@IntegrationTest
class ReaderVersionTest extends DeltaDestinationTestBase {
    private static final String VERSION_1 = "maxReaderVersion: 1";

    private CliResult runLimitedAppend(String streamFields) {
        return runSync("Append", streamFields, VERSION_1, "addSourceFile: false");
    }

    private void assertBaseProtocol() {
        assertThat(readProtocol()).contains("\"minReaderVersion\":1", "\"minWriterVersion\":2");
    }

    @Test
    void storesTimestampsWithoutTimeZoneInVersion1() {
        // Berlin has no 02:30 on that day, so a conversion through a time zone would change or reject the value.
        putFile(
                "a.csv",
                "at,day,v\n2024-03-31 02:30:00.123456,2024-03-31 00:00:00,a\n1500-01-01 00:00:00,2024-03-31 00:00:00,b\n");
        String deltaFields = VERSION_1 + ", partitionBy: [day]";
        assertThat(runSync("Merge", "primaryKey: [at]", deltaFields, "")
                        .assertSucceeded()
                        .warnings())
                .singleElement()
                .asString()
                .contains("[at, day]", "stored as UTC");

        putFile("b.csv", "at,day,v\n2024-03-31 02:30:00.123456,2024-04-01 00:00:00,c\n");
        assertThat(runSync("Merge", "primaryKey: [at]", deltaFields, "")
                        .assertSucceeded()
                        .warnings())
                .isEmpty();

        assertBaseProtocol();
        assertThat(lake.runSparkSql("SELECT concat_ws('|', typeof(at), string(at), string(day), v) FROM $t ORDER BY v"))
                .containsExactly(
                        "timestamp|1500-01-01 00:00:00|2024-03-31 00:00:00|b",
                        "timestamp|2024-03-31 02:30:00.123456|2024-04-01 00:00:00|c");

        putFile("c.csv", "at,day,v\n2024-05-01T00:00:00+02:00,2024-04-01 00:00:00,d\n");
        runSync("Merge", "primaryKey: [at]", deltaFields, "").assertFailed(3, "c.csv");
    }

    @Test
    void widensAndAddsColumnsInVersion1() {
        putFile("a.csv", "id,at\n1,2024-01-01\n");
        runLimitedAppend("").assertSucceeded();
        putFile("b.csv", "id,at,seen\n2.5,2024-01-02 03:04:05,2024-01-03 04:05:06\n");
        runLimitedAppend("").assertSucceeded();

        assertBaseProtocol();
        assertThat(lake.runSparkSql("SELECT concat_ws('|', string(at), string(seen)) FROM $t ORDER BY id"))
                .containsExactly("2024-01-01 00:00:00", "2024-01-02 03:04:05|2024-01-03 04:05:06");
    }

    @Test
    void widensDatePartitionColumnInVersion1() {
        String deltaFields = VERSION_1 + ", partitionBy: [day]";
        putFile("a.csv", "id,day\n1,2024-01-01\n");
        runSync("Append", "", deltaFields, "").assertSucceeded();
        putFile("b.csv", "id,day\n2,2024-01-02 03:04:05\n");
        runSync("Append", "", deltaFields, "").assertSucceeded();

        assertBaseProtocol();
        assertThat(lake.runSparkSql("SELECT string(day) FROM $t ORDER BY id"))
                .containsExactly("2024-01-01 00:00:00", "2024-01-02 03:04:05");
    }

    @Test
    void rejectsColumnsThatNeedHigherVersion() {
        putFile("a.csv", "order id\n1\n");
        runLimitedAppend("").assertFailed(2, DELTA_FEATURE_UNSUPPORTED, "column mapping for the column 'order id'");
        String renamed = "{name: order_id, from: order id}";
        runLimitedAppend("columns: [%s, {name: times, type: 'list<timestamp>'}]".formatted(renamed))
                .assertFailed(2, DELTA_FEATURE_UNSUPPORTED, "a timestamp within the column 'times'");
        assertThat(lake.resolvePath("t/_delta_log")).doesNotExist();

        runLimitedAppend("columns: [%s]".formatted(renamed)).assertSucceeded();
        assertBaseProtocol();
    }

    @Test
    void warnsOfEachProtocolUpgradeAndRejectsTableAboveLimit() {
        putFile("a.csv", "order id\n1\n");
        assertThat(runAppend().assertSucceeded().warnings())
                .singleElement()
                .asString()
                .contains(
                        "reader version 2", "columnMapping", "Synapse serverless", "Fabric's SQL endpoint", VERSION_1);
        putFile("b.csv", "order id\n2\n");
        assertThat(runAppend().assertSucceeded().warnings()).isEmpty();
        putFile("c.csv", "order id,at\n3,2024-01-02 03:04:05\n");
        assertThat(runAppend().assertSucceeded().warnings())
                .anyMatch(warning -> warning.matches(".*reader version 3.*timestampNtz.*"));

        runLimitedAppend("").assertFailed(2, DELTA_FEATURE_UNSUPPORTED, "requires reader version 3");
    }

    @Test
    void acceptsExplicitLimitWithoutWarning() {
        putFile("a.csv", "order id,at\n1,2024-01-02 03:04:05\n");
        runSync("Append", "", "maxReaderVersion: 4", "").assertFailed(2, ErrorCode.INVALID_SPEC, "maxReaderVersion");
        assertThat(runSync("Append", "", "maxReaderVersion: 3", "")
                        .assertSucceeded()
                        .warnings())
                .isEmpty();
        assertThat(readProtocol()).contains("timestampNtz");
    }
}
