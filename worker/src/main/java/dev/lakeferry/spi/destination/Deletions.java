package dev.lakeferry.spi.destination;

/**
 * What a commit removed from a table through a replacement or {@link Transaction#deleteRowsOfFiles}. A row that a merge
 * updates is not a deletion.
 *
 * @param fileCount the data files that held the rows; 0 for a database
 */
public record Deletions(long rowCount, long fileCount) {
    public static final Deletions NONE = new Deletions(0, 0);

    public Deletions plus(Deletions other) {
        return new Deletions(rowCount + other.rowCount, fileCount + other.fileCount);
    }
}
