package dev.lakeferry.ledger.commitlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.io.storage.StagedFile;
import java.net.URLDecoder;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.Strings;

/** The paths of the files of a {@link CommitLog} within its directory. */
record CommitLogPaths(String directory) {
    /** The number of records per directory. Grouping avoids listing all records to find the latest. */
    static final int GROUP_SIZE = 20;

    private static final Pattern JOURNAL_DIRECTORY = Pattern.compile("(?s)(.*)_lakeferry/([^/]+)/");
    private static final Pattern NUMBERED_FILE = Pattern.compile("/(\\d{12})\\.[^/]*$");

    static long getGroupNumber(long recordNumber) {
        return (recordNumber - 1) / GROUP_SIZE;
    }

    String getCommitPath(long recordNumber) {
        return getLogPath(recordNumber, "commit.jsonl");
    }

    /**
     * Returns the path of the outcome file, which lists the data files once all are published. It is empty if the
     * record was aborted.
     */
    String getOutcomePath(long recordNumber) {
        return getLogPath(recordNumber, "outcome.json");
    }

    /** Returns the path of the marker that shows that the record's obsolete files have been deleted. */
    String getCleanedMarkerPath(long recordNumber) {
        return getLogPath(recordNumber, "cleaned");
    }

    private String getLogPath(long recordNumber, String suffix) {
        return String.format(Locale.ROOT, "%s%012d.%s", getGroupDirectory(recordNumber), recordNumber, suffix);
    }

    String getGroupDirectory(long recordNumber) {
        return String.format(Locale.ROOT, "%slog/%010d/", directory, getGroupNumber(recordNumber));
    }

    String getSnapshotDirectory() {
        return directory + "snapshots/";
    }

    String getSnapshotPath(long recordNumber) {
        return String.format(Locale.ROOT, "%s%012d.jsonl", getSnapshotDirectory(), recordNumber);
    }

    String getStagingDirectory() {
        return directory + "work/";
    }

    /** Returns the staging prefix of one writer. Files under it are obsolete once the record is finalized. */
    String getStagingPrefix(long recordNumber, UUID writer) {
        return String.format(Locale.ROOT, "%s%012d.%s.", getStagingDirectory(), recordNumber, writer);
    }

    /**
     * Returns {@code file} with the paths that it has now. Records hold paths from the store's root, which are out of date
     * once the output directory or the table's has been moved or copied. The work path shows where the journal was.
     */
    StagedFile relocateFile(StagedFile file) {
        Matcher oldLocation = JOURNAL_DIRECTORY.matcher(file.workPrefix());
        Matcher newLocation = JOURNAL_DIRECTORY.matcher(directory);
        if (file.workPrefix().startsWith(directory) || !oldLocation.lookingAt() || !newLocation.lookingAt()) {
            return file;
        }
        String relativePath = Strings.CS.removeStart(file.path(), oldLocation.group(1));
        String oldDirectory = decodeTableDirectory(oldLocation.group(2));
        if (relativePath.startsWith(oldDirectory)) {
            relativePath = decodeTableDirectory(newLocation.group(2)) + relativePath.substring(oldDirectory.length());
        }
        return new StagedFile(
                newLocation.group(1) + relativePath,
                directory + file.workPrefix().substring(oldLocation.end()),
                file.id(),
                file.size());
    }

    /** A name that was shortened can end within an escape sequence, and then matches no directory. */
    private static String decodeTableDirectory(String journalName) {
        return URLDecoder.decode(journalName.replace('.', '/').replaceAll("%(?!\\p{XDigit}{2})", ""), UTF_8) + "/";
    }

    /** Returns the record number with which the file name starts, or -1. */
    static long parseRecordNumber(String path) {
        Matcher name = NUMBERED_FILE.matcher(path);
        return name.find() ? Long.parseLong(name.group(1)) : -1;
    }
}
