package dev.lakeferry.connector.file.destination;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.path.FileNameTemplate;
import dev.lakeferry.io.storage.StoredObject;
import dev.lakeferry.io.temp.TempStorage;
import dev.lakeferry.ledger.commitlog.CommitLog;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.stream.Streams;

/** Detects a table whose directory was renamed without its commit records, and whose rows would be written again. */
final class RenamedOutput {
    private RenamedOutput() {}

    /** For a table without commit records. Throws if those of another table list a file that is now in its directory. */
    static void requireNoMovedFiles(OutputDirectory output, FileNameTemplate.TableInfo table, TempStorage tempStorage) {
        String directory =
                output.prefix() + (table.namespace() == null ? "" : table.namespace() + "/") + table.name() + "/";
        Pattern layout = output.layout().createPathPattern(table);
        Optional<StoredObject> found = listFiles(output, directory)
                .filter(file -> layout.matcher(
                                file.path().substring(output.prefix().length()))
                        .matches())
                .findFirst();
        if (found.isEmpty()) {
            return;
        }
        StoredObject file = found.get();
        String suffix = "/" + file.path().substring(directory.length());
        String stateDirectory = output.prefix() + "_lakeferry/";
        List<String> logDirectories = listFiles(output, stateDirectory)
                .map(record -> stateDirectory
                        + StringUtils.substringBefore(record.path().substring(stateDirectory.length()), '/') + "/")
                .distinct()
                .filter(path -> !path.equals(output.getCommitLogDirectory(table)))
                .toList();
        for (String path : logDirectories) {
            try (CommitLog other = new CommitLog(output.store(), path, tempStorage)) {
                other.replayNewRecords();
                if (other.getIndex()
                        .streamDataFiles()
                        .anyMatch(listed -> listed.path().endsWith(suffix) && listed.size() == file.size())) {
                    String root = output.store().getRoot();
                    throw new Failure.Misconfigured(
                            ErrorCode.OUTPUT_RENAMED,
                            "%s%s was written for another table name, so its rows would be written again. Move or copy the commit records in %1$s%s to %1$s%s too"
                                    .formatted(root, file.path(), path, output.getCommitLogDirectory(table)));
                }
            }
        }
    }

    private static Stream<StoredObject> listFiles(OutputDirectory output, String prefix) {
        return Streams.of(output.store().list(prefix, Integer.MAX_VALUE)).flatMap(List::stream);
    }
}
