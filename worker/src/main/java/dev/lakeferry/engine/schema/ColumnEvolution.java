package dev.lakeferry.engine.schema;

import dev.lakeferry.api.sync.SyncSpec.OnSchemaChange;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Constraint;
import dev.lakeferry.engine.LoadPolicy;
import dev.lakeferry.engine.RetryHints;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.ledger.StoredColumn;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Decides which stored columns get another type in one attempt. A type that a person set in the destination never changes.
 * The destination verifies each conversion against its stored values, and a rejected one is not proposed again.
 */
public final class ColumnEvolution {
    private final LoadPolicy policy;
    private final TableState target;
    private final RetryHints retryHints;
    private final UnaryOperator<Column> toStorageColumn;
    private final boolean isFullRefresh;

    public ColumnEvolution(
            LoadPolicy policy,
            TableState target,
            RetryHints retryHints,
            UnaryOperator<Column> toStorageColumn,
            boolean isFullRefresh) {
        this.policy = policy;
        this.target = target;
        this.retryHints = retryHints;
        this.toStorageColumn = toStorageColumn;
        this.isFullRefresh = isFullRefresh;
    }

    /**
     * Returns the new definition of a stored column, if it gets one.
     *
     * @param declaredType the type that the Stream declares for it
     * @param derived the column as schema inference has just derived it
     * @param isCompared whether a merge compares its values, as part of the key or as {@code latestBy}
     */
    Optional<Column> redefineColumn(
            Column stored, @Nullable DataType declaredType, @Nullable Column derived, boolean isCompared) {
        DataType widerType = retryHints.widerTypes().get(stored.name());
        if (widerType != null && !widerType.equals(stored.type())) {
            return Optional.of(defineColumn(stored, widerType, stored.typeSource()));
        }
        if (derived != null && !isRejected(derived)) {
            return Optional.of(keepNotNull(stored, derived));
        }
        if (declaredType != null) {
            return convertToDeclaredType(stored, declaredType)
                    .filter(_ -> findRejection(stored, declaredType, isCompared).isEmpty());
        }
        // The same definition records that the column is no longer empty.
        return derived != null && isEmpty(stored) ? Optional.of(stored) : Optional.empty();
    }

    private Optional<Column> convertToDeclaredType(Column stored, DataType declaredType) {
        if (!(isEvolving(stored) || isRefreshed(stored))) {
            return Optional.empty();
        }
        Column column = defineColumn(stored, declaredType, Column.TypeSource.DECLARED);
        boolean needsZone = !isFullRefresh
                && declaredType == Scalar.TIMESTAMPTZ
                && (stored.type() == Scalar.TIMESTAMP || stored.type() == Scalar.DATE)
                && !policy.columns().isUtc();
        return column.type().equals(stored.type()) || needsZone ? Optional.empty() : Optional.of(column);
    }

    /** Returns why a stored column is not converted to its declared type. */
    Optional<String> findRejection(Column stored, DataType declaredType, boolean isCompared) {
        if (isCompared && !isFullRefresh && declaredType == Scalar.STRING && hasManyTextFormats(stored.type())) {
            return convertToDeclaredType(stored, declaredType)
                    .map(
                            _ ->
                                    "Merge compares its values, and the stored ones can have another format in the source. Do a full refresh");
        }
        return convertToDeclaredType(stored, declaredType)
                .map(column -> retryHints.rejectedTypes().get(new RetryHints.ColumnType(column.name(), column.type())));
    }

    private static boolean hasManyTextFormats(DataType type) {
        return type instanceof Scalar scalar && (scalar.isTemporal() || scalar == Scalar.BOOLEAN);
    }

    /** Returns the first of the types that the destination has not rejected for the column, in its storage form. */
    public Optional<DataType> selectWiderType(Column stored, List<DataType> candidates) {
        return candidates.stream()
                .map(type -> defineColumn(stored, type, stored.typeSource()))
                .filter(column -> !column.type().equals(stored.type()) && !isRejected(column))
                .map(Column::type)
                .findFirst();
    }

    /** Returns whether new values can change the column's type. */
    public boolean isEvolving(Column stored) {
        return stored.typeSource() == Column.TypeSource.INFERRED && policy.onSchemaChange() == OnSchemaChange.EVOLVE;
    }

    /** Returns whether the column has had no values yet, so that its first ones decide its type. */
    boolean isEmpty(Column stored) {
        return isEvolving(stored) && hasRecord(stored, StoredColumn::empty);
    }

    /** Returns whether a full refresh derives the column's type again. */
    boolean isRefreshed(Column stored) {
        return isFullRefresh && hasRecord(stored, StoredColumn::hasDerivedType);
    }

    private boolean hasRecord(Column stored, Predicate<StoredColumn> condition) {
        return target.catalog().findColumn(stored.name()).filter(condition).isPresent();
    }

    private boolean isRejected(Column column) {
        return retryHints.rejectedTypes().containsKey(new RetryHints.ColumnType(column.name(), column.type()));
    }

    private Column defineColumn(Column stored, DataType type, Column.TypeSource origin) {
        return keepNotNull(
                stored, toStorageColumn.apply(Column.of(stored.name(), type).withTypeSource(origin)));
    }

    private static Column keepNotNull(Column stored, Column column) {
        return column.withAddedConstraints(stored.constraints().stream()
                .filter(Constraint.NotNull.class::isInstance)
                .toList());
    }
}
