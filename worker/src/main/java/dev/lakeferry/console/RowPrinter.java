package dev.lakeferry.console;

import dev.lakeferry.engine.SourcePreview;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Prints the rows of a preview. A null cell is NULL. Rows may be buffered, so {@link #finish} must be called after the
 * last one.
 */
public interface RowPrinter {
    void printRow(List<SourcePreview.@Nullable Cell> row);

    void finish();
}
