package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.cli.SampleWorkspace.Store;
import dev.lakeferry.io.context.ContextOverrides;
import dev.lakeferry.protocol.RunReport;
import dev.lakeferry.protocol.StreamReport;
import dev.lakeferry.protocol.WorkerLog;
import dev.lakeferry.testkit.IntegrationTest;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs the pods of a Job in sequence. The first pod of a retry has left only its commits. */
@IntegrationTest
class RetriedPodCountsTest {
    @RegisterExtension
    final ContextOverrides overrides = new ContextOverrides();

    private SampleWorkspace workspace;

    @BeforeEach
    void createWorkspace(@TempDir Path directory) throws IOException, SQLException {
        workspace = new SampleWorkspace(directory);
        overrides.setMaxGroupBytes(1);
    }

    private RunReport runPod(Store store, long ordinal, String... options) {
        CliResult result = CliResult.run(
                Stream.concat(workspace.createJobArguments(store, "sample", ordinal).stream(), Stream.of(options))
                        .toArray());
        assertThat(result.status()).as(result.err()).isZero();
        return new WorkerLog(result.out()).findReport().orElseThrow();
    }

    private static StreamReport getStream(RunReport report, String name) {
        return report.streams().stream()
                .filter(stream -> stream.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private void writeOrders(int fromId, int toId) throws IOException {
        for (int id = fromId; id < toId; id++) {
            workspace.writeInput("orders/%d.csv".formatted(id), "id,zip,price\n%d,1,1.5\n%1$d,2,1.5\n".formatted(id));
        }
    }

    @ParameterizedTest
    @EnumSource
    void reportsCommitsOfEarlierPod(Store store) throws IOException {
        runPod(store, 1);
        writeOrders(10, 12);
        runPod(store, 2);
        writeOrders(12, 13);

        RunReport retriedPod = runPod(store, 2);

        assertThat(getStream(retriedPod, "orders"))
                .extracting(
                        StreamReport::filesLoaded,
                        StreamReport::rowsWritten,
                        StreamReport::bytesRead,
                        StreamReport::filesSkipped)
                .containsExactly(3L, 6L, 93L, 1L);
        assertThat(getStream(retriedPod, "report"))
                .extracting(StreamReport::rowsWritten, StreamReport::rowsDeleted, StreamReport::filesDeleted)
                .containsExactly(1L, 1L, store == Store.FILES || store == Store.DELTA ? 1L : 0L);
        assertThat(runPod(store, 2, "--attempt=2").streams()).allMatch(stream -> stream.rowsWritten() == 0);
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "DELTA"})
    void reportsEachCommitInOneOfSeveralPods(Store store) throws IOException {
        runPod(store, 1);
        writeOrders(10, 16);
        runPod(store, 2, "--workers=2", "--worker=0");
        runPod(store, 2, "--workers=2", "--worker=1");
        writeOrders(16, 18);

        long[] rowCounts = Stream.of("--worker=1", "--worker=0")
                .mapToLong(worker -> getStream(runPod(store, 2, "--workers=2", worker), "orders")
                        .rowsWritten())
                .toArray();

        assertThat(rowCounts).doesNotContain(0);
        assertThat(rowCounts[0] + rowCounts[1]).isEqualTo(16);
        assertThat(getStream(runPod(store, 2), "orders").rowsWritten()).isEqualTo(16);
    }
}
