package dev.lakeferry.connector.file.destination;

import dev.lakeferry.connector.output.ChunkBatchEncoder;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.format.FileEncoder;
import dev.lakeferry.io.storage.StagedFile;
import dev.lakeferry.io.storage.Upload;
import dev.lakeferry.spi.destination.BatchEncoder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Writes the data files of one load. A file is created with its first row, and finished when it reaches the target
 * size.
 */
final class RollingFileWriter<C> implements AutoCloseable {
    /**
     * A chunk is at most this fraction of a file, so that small files also stay close to the
     * target size.
     */
    private static final int MIN_CHUNKS_PER_FILE = 8;

    private final FileEncoder<C> encoder;
    private final Schema schema;
    private final long targetSize;
    private final IntFunction<Upload> uploadFactory;
    private final Consumer<StagedFile> onStaged;
    private @Nullable OpenFile<C> currentFile;
    private int nextPartNumber;

    private record OpenFile<C>(Upload upload, FileEncoder.Output<C> output) {}

    /** Creates a writer that calls {@code uploadFactory} with the part number of each new file. */
    RollingFileWriter(
            FileEncoder<C> encoder,
            Schema schema,
            long targetSize,
            IntFunction<Upload> uploadFactory,
            Consumer<StagedFile> onStaged) {
        this.encoder = encoder;
        this.schema = schema;
        this.targetSize = targetSize;
        this.uploadFactory = uploadFactory;
        this.onStaged = onStaged;
    }

    /** Creates an encoder whose fragments write to this writer, inside {@code writeGuard}. */
    BatchEncoder createEncoder(Consumer<Runnable> writeGuard) {
        return new ChunkBatchEncoder<>(
                schema,
                encoder.createChunkBuilder(Math.ceilDiv(targetSize, MIN_CHUNKS_PER_FILE)),
                chunk -> writeGuard.accept(() -> write(chunk)));
    }

    OptionalLong getPreferredInputBytes() {
        return encoder.getPreferredInputBytes();
    }

    private void write(C chunk) {
        try {
            if (currentFile == null) {
                Upload upload = uploadFactory.apply(nextPartNumber++);
                currentFile = new OpenFile<>(upload, encoder.open(upload));
            }
            currentFile.output.write(chunk);
            if (currentFile.output.hasReachedSize(targetSize)) {
                finishFile();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Ends the current file, if there is one. */
    void finishFile() {
        if (currentFile == null) {
            return;
        }
        try {
            currentFile.output.finish();
            onStaged.accept(currentFile.upload.finish());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        close();
    }

    @Override
    public void close() {
        OpenFile<C> closing = currentFile;
        currentFile = null;
        if (closing != null) {
            try (Upload _ = closing.upload) {
                closing.output.close();
            }
        }
    }
}
