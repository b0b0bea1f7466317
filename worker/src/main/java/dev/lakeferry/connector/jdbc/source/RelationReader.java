package dev.lakeferry.connector.jdbc.source;

import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.parse.ValueFormat;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.spi.source.SplitSequence;
import java.util.List;

/** Reads one split of a relation. It runs no query before the first batch, because schema inference needs only the schema. */
abstract class RelationReader implements SplitSequence, BatchReader {
    private final List<SourceDialect.ProjectedColumn> projectedColumns;
    private final Schema schema;
    private final SourceProperties sourceProperties;

    RelationReader(Relation relation, ReadOptions readOptions) {
        relation.requirePrivileges(readOptions.columnFilter());
        List<SourceDialect.ProjectedColumn> requestedColumns = relation.columns().stream()
                .filter(selected ->
                        readOptions.columnFilter().test(selected.column().name()))
                .toList();
        this.projectedColumns = requestedColumns.isEmpty() ? relation.columns() : requestedColumns;
        this.schema = new Schema(projectedColumns.stream()
                .map(SourceDialect.ProjectedColumn::column)
                .toList());
        this.sourceProperties = new SourceProperties(relation.name(), null, ValueFormat.DEFAULT);
    }

    final List<SourceDialect.ProjectedColumn> getProjectedColumns() {
        return projectedColumns;
    }

    @Override
    public final BatchReader openNextSplit() {
        return this;
    }

    @Override
    public final Schema getSchema() {
        return schema;
    }

    @Override
    public final SourceProperties getSourceProperties() {
        return sourceProperties;
    }
}
