package dev.lakeferry.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WorkerLogTest {
    @Test
    void skipsLogEventsAndOtherLines() {
        WorkerLog log = new WorkerLog("""
                {"progress":{"rowsRead":1,"rowsWritten":0,"filesLoaded":0,"bytesRead":0}}
                {"progress":{"rowsRead":9,"rowsWritten":8,"filesLoaded":1,"bytesRead":70}}
                {"sync":"s","runId":"r","outcome":"Succeeded","streams":[]}
                {"timestamp":"2027-01-10T08:00:00.000Z","level":"WARN","message":"m","fields":{"progress":"p"}}
                {"message":"a line with only keys of a report"}
                {}
                {"progress":{"rowsRead":1
                """);

        assertThat(log.findProgress()).contains(new RunProgress(9, 8, 1, 70, null));
        assertThat(log.findReport().orElseThrow().runId()).isEqualTo("r");
    }

    /** Release 0.1.0 writes text to standard error, and its reports have no error codes or deletion counts. */
    @Test
    void readsReportOfPreviousRelease() {
        WorkerLog log = new WorkerLog("""
                {"sync":"s","runId":"r","outcome":"Failed","reason":"BadData","message":"m","streams":[{"name":"a",\
                "filesLoaded":1,"filesSkipped":0,"rowsWritten":2,"rowsRejected":0,"rowsRescued":0,"badRecords":[],\
                "filesFailed":0,"failedFiles":[],"bytesRead":9,"warnings":[],"message":"m"}]}
                error: s/a: m
                """);

        assertThat(log.findProgress()).isEmpty();
        assertThat(log.findReport().orElseThrow().streams().getFirst().rowsWritten())
                .isEqualTo(2);
    }
}
