package dev.lakeferry.ledger.commitlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.common.Json;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.io.storage.ObjectChangedException;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.StoredObject;
import dev.lakeferry.io.storage.Upload;
import dev.lakeferry.spi.destination.CommitConflictException;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.SequenceInputStream;
import java.util.Enumeration;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Reads and creates the files in one table's directory under {@code _lakeferry}. No file is ever overwritten. */
record CommitRecordStore(ObjectStore store, String directory) {
    private static final int READ_CHUNK_BYTES = 4 << 20;

    NavigableMap<String, StoredObject> listFiles(String prefix) {
        NavigableMap<String, StoredObject> found = new TreeMap<>();
        store.list(prefix, Integer.MAX_VALUE)
                .forEachRemaining(page -> page.forEach(file -> found.put(file.path(), file)));
        return found;
    }

    /**
     * Creates the file at {@code path} if it is absent. On return it exists, with this content or that of a concurrent
     * writer.
     */
    void createIfAbsent(String path, String stagingPrefix, Consumer<Upload> contentWriter) {
        try (Upload upload = store.startUpload(path, stagingPrefix)) {
            contentWriter.accept(upload);
            store.publish(upload.finish());
        } catch (Failure e) {
            // A concurrent writer that created the file first may have deleted the staged upload.
            if (store.find(path).isEmpty()) {
                throw e;
            }
        }
    }

    /** Reads a record or snapshot, and passes its header to {@code onHeader} and then each entry to {@code onEntry}. */
    void readRecord(StoredObject file, Consumer<CommitHeader> onHeader, Consumer<CommitLogEntry> onEntry) {
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(openStream(file), UTF_8))) {
            String headerLine = requireNonNullElse(lines.readLine(), "");
            int version =
                    Json.read(headerLine, JsonNode.class).path("formatVersion").asInt(0);
            if (version > CommitHeader.FORMAT_VERSION) {
                throw new Failure.Misconfigured(
                        ErrorCode.STATE_VERSION_UNSUPPORTED,
                        "%s%s has format version %d, which a newer Lakeferry wrote. Upgrade Lakeferry"
                                .formatted(store.getRoot(), file.path(), version));
            }
            onHeader.accept(Json.read(headerLine, CommitHeader.class));
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                onEntry.accept(
                        Json.read(line, CommitLogEntry.class).mapFiles(new CommitLogPaths(directory)::relocateFile));
            }
        } catch (IOException | JacksonException e) {
            throw createCorruptRecordFailure(file.path(), e);
        } catch (ObjectChangedException e) {
            throw new CommitConflictException(store.getRoot() + file.path() + " changed while it was being read");
        }
    }

    Failure createCorruptRecordFailure(String path, @Nullable Exception cause) {
        return new Failure.Misconfigured(
                ErrorCode.STATE_CORRUPT,
                "the commit record %s%s is corrupt or missing. Restore it; or to start over, delete %1$s%s and the table's files"
                        .formatted(store.getRoot(), path, directory),
                cause);
    }

    @SuppressWarnings("JdkObsolete") // SequenceInputStream takes nothing newer.
    private InputStream openStream(StoredObject file) {
        return new SequenceInputStream(new Enumeration<InputStream>() {
            private long offset;

            @Override
            public boolean hasMoreElements() {
                return offset < file.size();
            }

            @Override
            public InputStream nextElement() {
                byte[] chunk = new byte[(int) Math.min(READ_CHUNK_BYTES, file.size() - offset)];
                long chunkOffset = offset;
                // After a failure, closing the stream must not fetch the rest.
                offset = file.size();
                store.read(file, chunkOffset, chunk, chunk.length);
                offset = chunkOffset + chunk.length;
                return new ByteArrayInputStream(chunk);
            }
        });
    }
}
