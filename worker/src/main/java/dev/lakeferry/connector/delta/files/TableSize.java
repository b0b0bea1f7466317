package dev.lakeferry.connector.delta.files;

import dev.lakeferry.common.Json;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.connector.delta.log.AddFileEntry;
import dev.lakeferry.connector.delta.log.DeltaSnapshot;
import dev.lakeferry.connector.delta.log.TableLocation;
import dev.lakeferry.connector.lakehouse.DataFile;
import dev.lakeferry.connector.lakehouse.DataFileReader;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.io.storage.ObjectChangedException;
import dev.lakeferry.spi.destination.Deletions;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Counts the rows and data files that replacing a table version deletes. */
public final class TableSize {
    private TableSize() {}

    public static Deletions countAll(TableLocation location, DeltaSnapshot snapshot, WorkerContext workerContext) {
        DeltaTable table = DeltaTable.of(location, snapshot, workerContext);
        return snapshot.streamFiles()
                .map(file -> new Deletions(countRows(table, file), 1))
                .reduce(Deletions.NONE, Deletions::plus);
    }

    /** Reads the file only if the log has no {@code numRecords} for it. */
    private static long countRows(DeltaTable table, AddFileEntry file) {
        try {
            JsonNode rowCount =
                    Json.read(file.getStatistics().orElse("{}"), JsonNode.class).path("numRecords");
            return rowCount.isIntegralNumber()
                    ? rowCount.asLong() - file.getMarkedRowCount()
                    : scanRows(new DeltaDataFile(table, file));
        } catch (JacksonException | Failure.BadData | Failure.Misconfigured | ObjectChangedException e) {
            // A replacement is how a table with a damaged or missing file is repaired, so counting must not fail it.
            return 0;
        }
    }

    private static long scanRows(DataFile file) {
        Batch batch = new Batch(new Schema(List.of()));
        long rowCount = 0;
        try (DataFileReader reader = file.openReader(new int[0])) {
            while (reader.read(batch)) {
                rowCount += batch.getRowCount();
            }
        }
        return rowCount;
    }
}
