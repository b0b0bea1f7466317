package dev.lakeferry.io.storage.azure;

import com.azure.core.util.BinaryData;
import dev.lakeferry.common.error.Futures;
import dev.lakeferry.io.context.TaskExecutor;
import dev.lakeferry.io.storage.StagedFile;
import dev.lakeferry.io.storage.Upload;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;

/**
 * Uploads a file in concurrent parts. Part offsets depend only on the file size, so a staged file need not list its
 * parts.
 */
final class MultipartUpload extends Upload {
    /** A blob has at most 50,000 blocks, which makes 195 GiB. */
    private static final int PART_BYTES = 4 << 20;

    private static final int PARTS_IN_FLIGHT = 4;

    private final StagedFile stagedFile;
    private final BiConsumer<Long, BinaryData> partSender;
    private final LongConsumer completionCallback;
    private final ExecutorService executor;
    private final Deque<Future<byte[]>> inFlight = new ArrayDeque<>();
    private byte[] part = {};
    private int bufferedBytes;
    private long sentBytes;

    /** Calls {@code partSender} with each part and its offset, and then {@code completionCallback} with the total size. */
    MultipartUpload(
            StagedFile stagedFile,
            BiConsumer<Long, BinaryData> partSender,
            LongConsumer completionCallback,
            TaskExecutor taskExecutor) {
        this.executor = taskExecutor.createIoExecutor();
        this.stagedFile = stagedFile;
        this.partSender = partSender;
        this.completionCallback = completionCallback;
    }

    static LongStream getPartOffsets(long size) {
        return LongStream.iterate(0, offset -> offset < size, offset -> offset + PART_BYTES);
    }

    @Override
    public void write(byte[] bytes, int from, int length) {
        for (int copiedBytes = 0; copiedBytes < length; ) {
            int count = Math.min(length - copiedBytes, PART_BYTES - bufferedBytes);
            if (part.length < bufferedBytes + count) {
                part = Arrays.copyOf(
                        part, sentBytes > 0 ? PART_BYTES : Math.min(PART_BYTES, 2 * (bufferedBytes + count)));
            }
            System.arraycopy(bytes, from + copiedBytes, part, bufferedBytes, count);
            bufferedBytes += count;
            copiedBytes += count;
            if (bufferedBytes == PART_BYTES) {
                sendPart();
                part = inFlight.size() < PARTS_IN_FLIGHT ? new byte[0] : awaitOldestPart();
            }
        }
    }

    private void sendPart() {
        byte[] bytes = bufferedBytes == part.length ? part : Arrays.copyOf(part, bufferedBytes);
        long offset = sentBytes;
        inFlight.add(executor.submit(() -> partSender.accept(offset, BinaryData.fromBytes(bytes)), bytes));
        sentBytes += bufferedBytes;
        bufferedBytes = 0;
    }

    /** Waits for the oldest in-flight part, and returns its buffer for reuse. */
    private byte[] awaitOldestPart() {
        return Futures.await(inFlight.remove());
    }

    @Override
    public StagedFile finish() {
        if (bufferedBytes > 0) {
            sendPart();
        }
        while (!inFlight.isEmpty()) {
            awaitOldestPart();
        }
        completionCallback.accept(sentBytes);
        return stagedFile.withSize(sentBytes);
    }

    @Override
    public void close() {
        executor.shutdownNow();
    }
}
