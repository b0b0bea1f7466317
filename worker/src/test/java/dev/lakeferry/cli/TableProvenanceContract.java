package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import org.junit.jupiter.api.Test;

/** The part of {@link ProvenanceContract} that needs a destination whose rows can change. */
abstract class TableProvenanceContract extends ProvenanceContract {
    @Test
    void replacesTheRowsOfAFileThatMovedAndChanged() throws Exception {
        writeFile("old/a.csv", "id\n1\n");
        writeFile("old/b.csv", "id\n2\n");
        String policies = "onFileChange: ReplaceRows, onSourceChange: KeepProgress";
        runSync("s", "old", ALL_CSV, "").assertSucceeded();

        writeFile("new/a.csv", "id\n10\n");
        writeFile("new/b.csv", "id\n2\n");
        runSync("s", "new", ALL_CSV, "onFileChange: ReplaceRows")
                .assertFailed(2, ErrorCode.SOURCE_CHANGED, "1 are equal and 1 differ");
        runSync("s", "new", ALL_CSV, policies).assertSucceeded();
        writeFile("new/a.csv", "id\n100\n");
        writeFile("new/b.csv", "id\n200\n");
        runSync("s", "new", ALL_CSV, policies).assertSucceeded();

        assertThat(readIds()).containsExactly("100", "200");
    }

    @Test
    void needsAllowEmptyForAnEmptyCorrection() throws Exception {
        writeFile("in/a.csv", "id\n1\n");
        runSync("s", "in", ALL_CSV, "").assertSucceeded();

        writeFile("in/a.csv", "");
        runSync("s", "in", ALL_CSV, "onFileChange: ReplaceRows")
                .assertFailed(3, ErrorCode.EMPTY_CORRECTION, "a.csv", "allowEmpty");
        writeFile("in/a.csv", "id\n");
        runSync("s", "in", ALL_CSV, "onFileChange: ReplaceRows, onBadFile: Skip")
                .assertSucceeded();
        assertThat(readIds()).containsExactly("1");

        runSync("s", "in", ALL_CSV, "onFileChange: ReplaceRows, onBadFile: Skip, allowEmpty: true")
                .assertSucceeded();
        assertThat(readIds()).isEmpty();
    }

    @Test
    void mergesTheFilesOfAllStreamsOldestFirst() throws Exception {
        writeFile("a/1.csv", "id,v\n1,1\n2,1\n3,1\n4,1\n", 4);
        writeFile("b/2.csv", "id,v\n2,2\n3,2\n4,2\n", 3);
        writeFile("a/3.csv", "id,v\n3,third\n4,third\n", 2);
        writeFile("b/4.csv", "id,v,tag\n4,4,new\n", 1);
        String stream = ALL_CSV + ", primaryKey: [id]";
        String manifests = createStream("a", "a", stream)
                + createStream("b", "b", stream)
                + createSync("s", "mode: Merge", "a", "b");

        assertThat(runManifests(manifests).assertSucceeded().filesLoaded()).isEqualTo(2);
        assertThat(query("SELECT v FROM t ORDER BY id")).containsExactly("1", "2", "third", "4");

        runManifests(manifests, "--full-refresh").assertSucceeded();
        assertThat(query("SELECT v FROM t ORDER BY id")).containsExactly("1", "2", "third", "4");
    }
}
