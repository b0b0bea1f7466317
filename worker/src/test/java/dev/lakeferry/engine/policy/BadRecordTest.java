package dev.lakeferry.engine.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.sync.SyncSpec.Mode;
import dev.lakeferry.api.sync.SyncSpec.OnBadRecord;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.protocol.StreamReport;
import java.util.List;
import org.junit.jupiter.api.Test;

class BadRecordTest extends PolicyTestBase {
    private static final String[] LINES = {"id,amount", "1,10", "2,20", "3,x", "4", "5,50"};

    private void createTypedTable() {
        destination.createTable(List.of(), Column.of("id", Scalar.INT64), Column.of("amount", Scalar.INT64));
    }

    @Test
    void failsAtFirstBadRecordWithoutCommittingItsFile() {
        createTypedTable();
        files.putFile("a.csv", LINES);

        fileSync.run().assertFailed(ErrorCode.VALUE_TYPE_MISMATCH, "a.csv, line 4, column 'amount'");
        assertRows();
    }

    @Test
    void skipsAndReportsBadRecords() {
        createTypedTable();
        files.putFile("a.csv", LINES);

        StreamReport report = fileSync.setOnBadRecord(OnBadRecord.SKIP).run().assertSucceeded();
        assertThat(report)
                .extracting(StreamReport::rowsWritten, StreamReport::rowsRejected)
                .containsExactly(3L, 2L);
        assertThat(report.badRecords())
                .zipSatisfy(
                        List.of("line 4, column 'amount'", "line 5: "),
                        (message, location) -> assertThat(message).contains(location));
        assertRows("1,10", "2,20", "5,50");
    }

    @Test
    void countsAllBadRecordsButReportsOnlyFive() {
        createTypedTable();
        files.putFile("a.csv", "id,amount", "1,1", "a", "b", "c", "d", "e", "f", "g");

        StreamReport report = fileSync.setOnBadRecord(OnBadRecord.SKIP).run().assertSucceeded();
        assertThat(report.rowsRejected()).isEqualTo(7);
        assertThat(report.badRecords()).hasSize(5).last().asString().contains("line 7");
    }

    @Test
    void rescuesValidFieldsWithRawRecord() {
        createTypedTable();
        files.putFile("a.csv", LINES);

        assertThat(fileSync.setOnBadRecord(OnBadRecord.RESCUE).run().assertSucceeded())
                .extracting(StreamReport::rowsWritten, StreamReport::rowsRescued, StreamReport::rowsRejected)
                .containsExactly(5L, 2L, 0L);
        assertRows("1,10,", "2,20,", "3,,3,x", "4,,4", "5,50,");
    }

    @Test
    void excludesBadRecordsFromTypeInference() {
        fileSync.setOnBadRecord(OnBadRecord.SKIP);
        loadFirstFile("id,amount", "1,10", "shifted,by,one");

        assertThat(destination.describeColumns()).containsExactly("id int64", "amount int64");
    }

    @Test
    void rejectsNullKeyEvenWithRescue() {
        files.putFile("a.csv", "id,value", "1,a", ",b");
        fileSync.setMode(Mode.MERGE).setPrimaryKey("id");
        fileSync.run().assertFailed(ErrorCode.NULL_NOT_ALLOWED, "a.csv, line 3, column 'id'", "is part of the key");

        assertThat(fileSync.setOnBadRecord(OnBadRecord.RESCUE)
                        .run()
                        .assertSucceeded()
                        .rowsRejected())
                .isEqualTo(1);
        assertRows("1,a,");
    }

    @Test
    void rejectsFileWithoutKeyColumn() {
        fileSync.setMode(Mode.MERGE).setPrimaryKey("id");
        loadFirstFile("id,value", "1,a");
        files.putFile("b.csv", "value", "b");

        fileSync.run().assertFailed(ErrorCode.NULL_NOT_ALLOWED, "b.csv, line 2, column 'id'");
        assertRows("1,a");
    }

    @Test
    void doesNotRecordFileWhoseRecordsAreAllBad() {
        createTypedTable();
        files.putFile("a.csv", "id,amount", "1,x");

        fileSync.setOnBadRecord(OnBadRecord.SKIP).run().assertFailed(ErrorCode.ALL_RECORDS_REJECTED);
        assertThat(destination.getLedger().scanEntries()).isEmpty();
    }

    @Test
    void advancesCursorPastIncrementWhoseRecordsAreAllBad() {
        table.insertRows("1,a");
        tableSync.setOnBadRecord(OnBadRecord.SKIP).run().assertSucceeded();
        table.insertRows("bad");

        assertThat(tableSync.run().assertSucceeded())
                .extracting(
                        StreamReport::rowsRejected, report -> report.cursor().value())
                .containsExactly(1L, "2");
    }
}
