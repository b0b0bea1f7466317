package dev.lakeferry.api;

import java.util.List;
import java.util.Optional;

/** The status of a Connection, a Stream or a Sync. It has at most one condition of each type. */
public interface ConditionedStatus {
    List<Condition> conditions();

    default Optional<Condition> findCondition(String type) {
        return Condition.find(conditions(), type);
    }
}
