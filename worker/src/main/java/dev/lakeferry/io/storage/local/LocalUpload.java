package dev.lakeferry.io.storage.local;

import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.error.Futures;
import dev.lakeferry.io.context.TaskExecutor;
import dev.lakeferry.io.storage.StagedFile;
import dev.lakeferry.io.storage.Upload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import org.apache.commons.io.IOUtils;

final class LocalUpload extends Upload {
    /** The JDK copies each write through native memory of the same size. */
    private static final int WRITE_SIZE = 256 * 1024;

    /** Flushing in the background after this many bytes keeps the final flush short. */
    private static final int FLUSH_BYTES = 16 << 20;

    private final TaskExecutor executor;
    private final FileChannel channel;
    private final StagedFile stagedFile;
    private final Function<IOException, Failure> errorTranslator;
    private Future<?> backgroundFlush = CompletableFuture.completedFuture(null);
    private long unflushedBytes;

    LocalUpload(
            FileChannel channel,
            StagedFile stagedFile,
            Function<IOException, Failure> errorTranslator,
            TaskExecutor executor) {
        this.executor = executor;
        this.channel = channel;
        this.stagedFile = stagedFile;
        this.errorTranslator = errorTranslator;
    }

    @Override
    public void write(byte[] bytes, int from, int length) {
        try {
            for (int bytesWritten = 0; bytesWritten < length; ) {
                bytesWritten += channel.write(
                        ByteBuffer.wrap(bytes, from + bytesWritten, Math.min(WRITE_SIZE, length - bytesWritten)));
            }
        } catch (IOException e) {
            throw errorTranslator.apply(e);
        }
        unflushedBytes += length;
        if (unflushedBytes >= FLUSH_BYTES && backgroundFlush.isDone()) {
            // The operating system reports a write error to only one flush, so each result must be checked.
            Futures.await(backgroundFlush);
            unflushedBytes = 0;
            FutureTask<?> flush = new FutureTask<>(this::flushData, null);
            backgroundFlush = flush;
            executor.startThread(flush);
        }
    }

    private void flushData() {
        try {
            channel.force(false);
        } catch (IOException e) {
            throw errorTranslator.apply(e);
        }
    }

    @Override
    public StagedFile finish() {
        try (channel) {
            Futures.await(backgroundFlush);
            channel.force(true);
            return stagedFile.withSize(channel.size());
        } catch (IOException e) {
            throw errorTranslator.apply(e);
        }
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(channel);
    }
}
