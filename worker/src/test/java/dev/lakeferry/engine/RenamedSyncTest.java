package dev.lakeferry.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.sync.SyncSpec.Mode;
import dev.lakeferry.engine.plan.LoadScope;
import dev.lakeferry.protocol.RunIdentity;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.ledger.ColumnCatalog;
import dev.lakeferry.spi.ledger.CommittedRuns;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The first run of a Sync that was applied under a new name, with an unchanged spec and annotations. */
class RenamedSyncTest {
    private static final LoadPolicy.WriteOptions NOT_INCREMENTAL =
            new LoadPolicy.WriteOptions(Mode.APPEND, false, false, List.of(), null, null);

    private final RunIdentity earlier = new RunIdentity("old-uid", 7, "spec", null, "refresh-1");
    private final TableState target = new TableState(
            "table",
            1,
            List.of(),
            Map.of(),
            List.of(),
            ColumnCatalog.EMPTY,
            CommittedRuns.NONE.withRun(new CommittedRuns.StreamRun("old", "stream", earlier)));

    private LoadScope planRenamedRun(String refresh) {
        return LoadScope.of(
                NOT_INCREMENTAL,
                new CommittedRuns.StreamRun("new", "stream", new RunIdentity("new-uid", 1, "spec", null, refresh)),
                target);
    }

    @Test
    void completesTheEarlierRunWithoutARefresh() {
        LoadScope pass = planRenamedRun("refresh-1");

        assertThat(pass.scope()).isEqualTo(LoadScope.Scope.ALL);
        assertThat(pass.getRunId()).isEqualTo(earlier.formatRunId());
    }

    @Test
    void refreshesForANewAnnotationValue() {
        assertThat(planRenamedRun("refresh-2").scope()).isEqualTo(LoadScope.Scope.REPLACEMENT);
    }
}
