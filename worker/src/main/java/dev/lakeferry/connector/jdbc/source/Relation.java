package dev.lakeferry.connector.jdbc.source;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.connector.jdbc.SqlExecutor;
import dev.lakeferry.connector.jdbc.dialect.RelationQueries;
import dev.lakeferry.connector.jdbc.dialect.SqlSyntax;
import dev.lakeferry.format.ColumnNames;
import dev.lakeferry.spi.destination.KeyEquality;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A table or query with its current columns.
 *
 * @param nativeNames the column names in the database, which may differ from each other only in case
 * @param fromClause a FROM clause that exposes each column under its {@linkplain SourceDialect#formatAlias alias}
 * @param unreadableColumns the columns that are not in {@code columns} because the role may not select them
 */
record Relation(
        SourceDialect dialect,
        String name,
        String fromClause,
        List<SourceDialect.ProjectedColumn> columns,
        List<String> nativeNames,
        List<String> unreadableColumns,
        SourceDialect.@Nullable RowVersions rowVersions) {

    static Relation describe(SqlExecutor sql, SourceDialect dialect, String name, String relationSql)
            throws SQLException {
        SourceDialect.Projection readable = dialect.projectReadableColumns(sql, relationSql);
        List<SourceDialect.ProjectedColumn> described = dialect.describeColumns(sql, relationSql);
        if (described.isEmpty()) {
            throw new Failure.Misconfigured(ErrorCode.INVALID_CONFIGURATION, name + " has no columns");
        }
        List<String> describedNames =
                described.stream().map(selected -> selected.column().name()).toList();
        List<String> names = ColumnNames.makeUnique(describedNames);
        return new Relation(
                dialect,
                name,
                dialect.getRelationQueries()
                        .aliasColumns(readable.relation(), SourceDialect.formatAliases(described.size())),
                IntStream.range(0, described.size())
                        .mapToObj(i -> new SourceDialect.ProjectedColumn(
                                described.get(i).column().withName(names.get(i)),
                                described.get(i).expression(),
                                described.get(i).sqlType()))
                        .toList(),
                describedNames,
                readable.unreadableColumns(),
                dialect.findRowVersions(sql, relationSql));
    }

    boolean hasColumns(List<String> names) {
        return names.stream().allMatch(column -> indexOf(column) >= 0);
    }

    SqlSyntax getSyntax() {
        return dialect.getSyntax();
    }

    /** Returns whether the FROM clause {@code rows} has any row. */
    boolean hasRows(SqlExecutor sql, String rows) throws SQLException {
        return sql.queryHasRows(getSyntax().selectAnyRow(rows));
    }

    /** Counts the rows of the FROM clause {@code rows}. */
    long countRows(SqlExecutor sql, String rows) throws SQLException {
        return sql.queryLong(getSyntax().selectRowCount(rows));
    }

    /** Returns, by column name, the equality of each column in which different texts can be equal values. */
    Map<String, KeyEquality> queryKeyEqualities(SqlExecutor sql) throws SQLException {
        RelationQueries queries = dialect.getRelationQueries();
        boolean hasAccentedLetters = dialect.hasAccentedLetters(sql);
        Map<String, KeyEquality> equalities = new HashMap<>();
        List<String> probedNames = new ArrayList<>();
        List<String> probes = new ArrayList<>();
        for (int index = 0; index < columns.size(); index++) {
            SourceDialect.ProjectedColumn selected = columns.get(index);
            DataType type = selected.column().type();
            Optional<String> literalType = dialect.findTextLiteralType(selected.sqlType());
            if (type instanceof DataType.Numeric || type instanceof DataType.Decimal) {
                equalities.put(selected.column().name(), KeyEquality.NUMERIC);
            } else if (queries.isIntervalType(selected.sqlType())) {
                equalities.put(selected.column().name(), KeyEquality.INTERVAL);
            } else if (literalType.isPresent()) {
                probedNames.add(selected.column().name());
                probes.add(queries.buildEqualityProbe(
                        SourceDialect.formatAlias(index), literalType.get(), hasAccentedLetters));
            }
        }
        if (probes.isEmpty()) {
            return equalities;
        }
        return sql.queryText(queries.selectFromNullRow(fromClause, probes), row -> {
                    for (int index = 0; index < probes.size(); index++) {
                        String equality = row.getString(index + 1);
                        if (equality != null) {
                            equalities.put(probedNames.get(index), KeyEquality.valueOf(equality));
                        }
                    }
                    return equalities;
                })
                .getFirst();
    }

    DataType getType(String column) {
        return columns.get(indexOf(column)).column().type();
    }

    /** Fails if {@code isNeeded} holds for the name of a column that the role may not select. */
    void requirePrivileges(Predicate<String> isNeeded) {
        List<String> denied = unreadableColumns.stream().filter(isNeeded).toList();
        if (!denied.isEmpty()) {
            throw new Failure.Misconfigured(
                    ErrorCode.COLUMN_PRIVILEGE_MISSING,
                    ("permission denied for the columns %s of %s. Grant SELECT on them to the Secret's user, or list the "
                                    + "other columns in spec.columns and set undeclaredColumns to Ignore")
                            .formatted(StringUtils.abbreviate(denied.toString(), 400), name));
        }
    }

    List<String> getColumnNames() {
        return columns.stream().map(selected -> selected.column().name()).toList();
    }

    /**
     * Returns the index of {@code column}, preferring an exact match to a case-insensitive one, or -1 if there is none.
     */
    int indexOf(String column) {
        return nativeNames.contains(column)
                ? nativeNames.indexOf(column)
                : IntStream.range(0, columns.size())
                        .filter(i -> columns.get(i).column().name().equalsIgnoreCase(column))
                        .findFirst()
                        .orElse(-1);
    }

    int requireColumnIndex(String field, String column) {
        if (indexOf(column) < 0) {
            requirePrivileges(column::equalsIgnoreCase);
            throw new Failure.Misconfigured(
                    ErrorCode.COLUMN_NOT_FOUND,
                    "%s names '%s', but the columns of %s are %s"
                            .formatted(
                                    field,
                                    column,
                                    name,
                                    StringUtils.abbreviate(getColumnNames().toString(), 400)));
        }
        return indexOf(column);
    }
}
