package dev.lakeferry.engine.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakeferry.engine.plan.CommitGroup;
import dev.lakeferry.spi.destination.CommitConflictException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CommitGroupQueueTest {
    @Test
    void throwsPlanningFailureOnlyAfterEarlierGroups() {
        CommitGroup group = new CommitGroup(List.of(), List.of());
        RuntimeException failure = new CommitConflictException("the listing changed");
        CommitGroupQueue queue = new CommitGroupQueue(Stream.of(1, 2, 3)
                .map(number -> {
                    if (number == 2) {
                        throw failure;
                    }
                    return group;
                })
                .iterator());

        assertThat(queue.peekGroups(3)).containsExactly(group);
        assertThat(queue.removeGroup()).isSameAs(group);
        assertThatThrownBy(queue::hasGroups).isSameAs(failure);
    }
}
