package dev.lakeferry.ledger.commitlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.common.Json;
import dev.lakeferry.io.temp.TempFile;
import dev.lakeferry.io.temp.TempStorage;
import dev.lakeferry.ledger.StoredState;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** Builds a commit record. It is buffered in a temporary file because it can list any number of files. */
public final class CommitRecordWriter implements AutoCloseable {
    private final long recordNumber;
    private CommitHeader header;
    private final String stagingPrefix;
    private final TempFile tempFile;
    private final OutputStream out;

    CommitRecordWriter(long recordNumber, CommitHeader header, String stagingPrefix, TempStorage tempStorage) {
        this.tempFile = tempStorage.createFile();
        this.out = tempFile.openOutputStream();
        this.recordNumber = recordNumber;
        this.header = header;
        this.stagingPrefix = stagingPrefix;
    }

    long getRecordNumber() {
        return recordNumber;
    }

    public CommitHeader getHeader() {
        return header;
    }

    /** Returns the path prefix under which to stage the files that this record publishes. */
    public String getStagingPrefix() {
        return stagingPrefix;
    }

    public void setState(StoredState state) {
        header = header.withState(state);
    }

    public void addEntry(CommitLogEntry entry) {
        writeJsonLine(entry, out);
    }

    private static void writeJsonLine(Object value, OutputStream output) {
        try {
            output.write((Json.write(value) + "\n").getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void copyTo(OutputStream upload) {
        writeJsonLine(header, upload);
        try {
            out.flush();
            tempFile.openInputStream().transferTo(upload);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        tempFile.close();
    }
}
