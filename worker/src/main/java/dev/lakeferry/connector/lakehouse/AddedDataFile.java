package dev.lakeferry.connector.lakehouse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A data file that a commit adds. The table format defines how its metadata is serialized.
 *
 * @param path relative to the table's directory
 * @param partitionValues in the order of the table's partition columns
 * @param statistics the statistics of the file's columns
 */
public record AddedDataFile(String path, long size, List<@Nullable String> partitionValues, String statistics) {}
