package dev.lakeferry.io.sort;

import dev.lakeferry.io.ByteArrayBuilder;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.io.temp.TempFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** A stable external merge sort of records by a numeric key, with runs in a temporary file. Not thread-safe. */
public final class ExternalSorter implements AutoCloseable {
    private static final int INDEX_BITS = 20;

    /**
     * The maximum key width. A key and its index in the run are packed into one long, so that a run is sorted as a
     * primitive array.
     */
    public static final int KEY_BITS = Long.SIZE - 1 - INDEX_BITS;

    private static final int BUFFER_BYTES = 128 << 10;
    private static final int HEADER_BYTES = Long.BYTES + Integer.BYTES;

    private final int runBytes;
    private final TempFile tempFile;
    private final List<Long> runEnds = new ArrayList<>();
    private ByteArrayBuilder runBuffer = new ByteArrayBuilder(0);
    private long[] sortKeys = {};
    private int[] recordOffsets = {};
    private int bufferedCount;
    private long fileSize;
    private long recordCount;

    public ExternalSorter(WorkerContext workerContext) {
        this.runBytes = workerContext.memory().getSortRunBytes();
        this.tempFile = workerContext.tempStorage().createFile();
    }

    /** Adds a record. {@code key} must be non-negative and have at most {@link #KEY_BITS} bits. */
    public void add(long key, byte[] record, int from, int to) {
        if (bufferedCount == sortKeys.length) {
            sortKeys = Arrays.copyOf(sortKeys, Math.max(1024, 2 * bufferedCount));
            recordOffsets = Arrays.copyOf(recordOffsets, sortKeys.length + 1);
        }
        sortKeys[bufferedCount] = (key << INDEX_BITS) | bufferedCount;
        runBuffer.writeNumber(key, Long.BYTES);
        runBuffer.writeNumber(to - from, Integer.BYTES);
        runBuffer.write(record, from, to - from);
        recordOffsets[++bufferedCount] = runBuffer.getLength();
        recordCount++;
        if (runBuffer.getLength() >= runBytes || bufferedCount == 1 << INDEX_BITS) {
            writeRun();
        }
    }

    public void add(long key, ByteArrayBuilder record) {
        add(key, record.getArray(), 0, record.getLength());
    }

    public long getRecordCount() {
        return recordCount;
    }

    private void writeRun() {
        Arrays.sort(sortKeys, 0, bufferedCount);
        ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
        for (int i = 0; i < bufferedCount; i++) {
            int index = (int) (sortKeys[i] & ((1 << INDEX_BITS) - 1));
            for (int offset = recordOffsets[index]; offset < recordOffsets[index + 1]; ) {
                int length = Math.min(buffer.remaining(), recordOffsets[index + 1] - offset);
                buffer.put(runBuffer.getArray(), offset, length);
                offset += length;
                if (!buffer.hasRemaining()) {
                    flush(buffer);
                }
            }
        }
        flush(buffer);
        runEnds.add(fileSize);
        runBuffer.setLength(0);
        bufferedCount = 0;
    }

    private void flush(ByteBuffer buffer) {
        tempFile.write(fileSize, buffer.flip());
        fileSize += buffer.limit();
        buffer.clear();
    }

    /** Returns a cursor over all records so far in key order, and releases the run buffer. */
    public Cursor openCursor() {
        if (bufferedCount > 0) {
            writeRun();
        }
        runBuffer = new ByteArrayBuilder(0);
        sortKeys = new long[0];
        recordOffsets = new int[0];
        return new Cursor();
    }

    public final class Cursor {
        private final PriorityQueue<Run> runs = new PriorityQueue<>(
                Comparator.comparingLong((Run run) -> run.key).thenComparingLong(run -> run.end));

        private Cursor() {
            int bufferBytes = Math.clamp(runBytes / 2 / (runEnds.size() + 1), 1024, BUFFER_BYTES);
            for (int i = 0; i < runEnds.size(); i++) {
                enqueue(new Run(i == 0 ? 0 : runEnds.get(i - 1), runEnds.get(i), bufferBytes));
            }
        }

        private void enqueue(Run run) {
            if (run.advance()) {
                runs.add(run);
            }
        }

        public boolean hasNext() {
            return !runs.isEmpty();
        }

        /** Returns the key of the next record, or {@link Long#MAX_VALUE} at the end. */
        public long peekKey() {
            return runs.isEmpty() ? Long.MAX_VALUE : runs.element().key;
        }

        /** Returns the next record in a little-endian buffer that the caller owns. */
        public ByteBuffer next() {
            Run run = runs.remove();
            ByteBuffer record = run.readBytes(run.length);
            enqueue(run);
            return record;
        }
    }

    private final class Run {
        private final long end;
        private final ByteBuffer buffer;
        private long position;
        private long key;
        private int length;

        Run(long start, long end, int bufferBytes) {
            this.position = start;
            this.end = end;
            this.buffer = ByteBuffer.allocate(bufferBytes)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .flip();
        }

        boolean advance() {
            if (position == end && !buffer.hasRemaining()) {
                return false;
            }
            ByteBuffer header = buffer.remaining() >= HEADER_BYTES ? buffer : readBytes(HEADER_BYTES);
            key = header.getLong();
            length = header.getInt();
            return true;
        }

        ByteBuffer readBytes(int size) {
            byte[] bytes = new byte[size];
            for (int copied = 0; copied < size; ) {
                if (!buffer.hasRemaining()) {
                    tempFile.read(position, buffer.clear().limit((int) Math.min(buffer.capacity(), end - position)));
                    position += buffer.flip().limit();
                }
                int chunkLength = Math.min(size - copied, buffer.remaining());
                buffer.get(bytes, copied, chunkLength);
                copied += chunkLength;
            }
            return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        }
    }

    @Override
    public void close() {
        tempFile.close();
    }
}
