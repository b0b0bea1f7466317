package dev.lakeferry.protocol;

import static java.util.stream.Collectors.joining;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * The graph that {@code spec.dependsOn} defines among Syncs.
 *
 * @param <T> a Sync, or a key that identifies one
 */
public final class DependencyGraph<T> {
    private final Function<T, List<T>> dependencyLookup;
    private final Function<T, String> nameLookup;

    /** {@code dependencyLookup} returns the direct dependencies of a Sync, and {@code nameLookup} its name. */
    public DependencyGraph(Function<T, List<T>> dependencyLookup, Function<T, String> nameLookup) {
        this.dependencyLookup = dependencyLookup;
        this.nameLookup = nameLookup;
    }

    /**
     * Checks that {@code sync} is not a direct or transitive dependency of itself. A Sync that only depends on a cycle
     * passes.
     *
     * @throws Failure.Misconfigured with the members of the cycle in its message
     */
    public void checkNotInCycle(T sync) {
        Deque<T> path = new ArrayDeque<>(List.of(sync));
        if (extendPathToCycle(path, new HashSet<>())) {
            throw new Failure.Misconfigured(
                    ErrorCode.DEPENDENCY_CYCLE,
                    "spec.dependsOn forms the cycle %s. Remove one of these dependencies"
                            .formatted(path.stream().map(nameLookup).collect(joining(" -> "))));
        }
    }

    /** Extends {@code path} depth-first until it returns to its first element. Returns false if it cannot. */
    private boolean extendPathToCycle(Deque<T> path, Set<T> visited) {
        for (T dependency : dependencyLookup.apply(path.getLast())) {
            if (visited.add(dependency)) {
                path.addLast(dependency);
                if (dependency.equals(path.getFirst()) || extendPathToCycle(path, visited)) {
                    return true;
                }
                path.removeLast();
            }
        }
        return false;
    }

    /**
     * Returns {@code syncs} and their dependencies, each after its own dependencies and otherwise in the given order.
     * The graph must have no cycle.
     */
    public List<T> sortTopologically(List<T> syncs) {
        List<T> sorted = new ArrayList<>();
        appendInPostOrder(syncs, new HashSet<>(), sorted);
        return sorted;
    }

    private void appendInPostOrder(List<T> syncs, Set<T> visited, List<T> sorted) {
        for (T sync : syncs) {
            if (visited.add(sync)) {
                appendInPostOrder(dependencyLookup.apply(sync), visited, sorted);
                sorted.add(sync);
            }
        }
    }
}
