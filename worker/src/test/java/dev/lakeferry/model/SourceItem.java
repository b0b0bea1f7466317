package dev.lakeferry.model;

import java.util.List;

/** One version of a file, or one batch of rows inserted into a source table. */
record SourceItem(String name, List<Row> rows, boolean isUnrelated) {
    /** The id is unique in a history. An empty code is NULL. */
    record Row(long id, String code) {}
}
