package dev.lakeferry.engine.pipeline;

import static dev.lakeferry.engine.AttemptResult.Completed.COMPLETED;
import static java.util.Objects.requireNonNull;

import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ResumePosition;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.engine.AttemptResult;
import dev.lakeferry.engine.AttemptResult.MissingHints;
import dev.lakeferry.engine.AttemptResult.Restart;
import dev.lakeferry.engine.RetryHints;
import dev.lakeferry.engine.StepResult.Aborted;
import dev.lakeferry.engine.StepResult.Success;
import dev.lakeferry.engine.convert.BatchConverter;
import dev.lakeferry.engine.convert.BatchConverterProvider;
import dev.lakeferry.engine.pipeline.TaskEvent.FragmentReady;
import dev.lakeferry.engine.pipeline.TaskEvent.SplitFinished;
import dev.lakeferry.engine.pipeline.TaskEvent.SplitStarted;
import dev.lakeferry.engine.report.BadRecordSummary;
import dev.lakeferry.engine.schema.StreamHints;
import dev.lakeferry.engine.schema.TargetSchema;
import dev.lakeferry.spi.destination.BatchEncoder;
import dev.lakeferry.spi.destination.Fragment;
import dev.lakeferry.spi.destination.FragmentSink;
import dev.lakeferry.spi.source.SplitSequence;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes the splits of a task from source bytes to fragments, one batch at a time. It keeps its buffers for the next task. */
final class SplitProcessor {
    /** Buffers that a very large record has grown beyond this size are not reused. */
    private static final long MAX_POOLED_BUFFER_BYTES = 6 << 20;

    /** The source form and the converted form of one batch, which have the schemas of {@code converter}. */
    private record BatchBuffers(BatchConverter converter, Batch input, Batch output) {
        long getRetainedBytes() {
            return input.getRetainedBytes() + output.getRetainedBytes();
        }
    }

    private final TargetSchema targetSchema;
    private final Supplier<BatchEncoder> encoderFactory;

    private final Queue<BatchBuffers> bufferPool = new ConcurrentLinkedQueue<>();

    private BatchEncoder encoder;
    private long unreportedRowCount;

    SplitProcessor(TargetSchema targetSchema, Supplier<BatchEncoder> encoderFactory) {
        this.targetSchema = targetSchema;
        this.encoderFactory = encoderFactory;
        this.encoder = encoderFactory.get();
    }

    /** Runs {@code task}, whose splits {@code readers} opens. The processor can be reused only if the task completes. */
    AttemptResult process(SplitTask task, SplitSequence readers) {
        for (SplitTask.Input input : task.getInputs()) {
            if (processSplit(task, input, readers) instanceof Restart restart) {
                return restart;
            }
        }
        encoder.flush(new TaskSink(task, null));
        return COMPLETED;
    }

    /** Queues the buffered rows of {@code task}, and frees the encoder's buffers. The task's thread calls this while it reads. */
    void releaseMemory(SplitTask task) {
        encoder.flush(new TaskSink(task, null));
        encoder = encoderFactory.get();
        bufferPool.clear();
    }

    private AttemptResult processSplit(SplitTask task, SplitTask.Input input, SplitSequence readers) {
        task.awaitCapacity();
        BatchReader reader = readers.openNextSplit();
        StreamHints hints = targetSchema.getHints().createEmptyCopy();
        task.addEvent(new SplitStarted(reader.getResumePosition(), hints));
        ItemContext item = input.item();
        BatchConverterProvider converters =
                new BatchConverterProvider(item.source(), item.hintScanner(), reader, targetSchema, hints);
        long validRowCount = 0;
        long writtenRowCount = 0;
        BadRecordSummary badRecords = BadRecordSummary.NONE;
        while (true) {
            if (item.splitCount() > 1 && reader.needsSequentialRead()) {
                return new MissingHints(RetryHints.ofScan(RetryHints.Scan.SEQUENTIAL));
            }
            if (converters.prepareNextBatch() instanceof Restart restart) {
                return restart;
            }
            if (converters.hasLateKey()) {
                return new MissingHints(RetryHints.ofScan(RetryHints.Scan.KEYS));
            }
            BatchConverter converter = converters.getConverter();
            task.awaitCapacity();
            BatchBuffers buffers = acquireBuffers(converter);
            if (!reader.read(buffers.input)) {
                releaseBuffers(buffers);
                ResumePosition end = reader.getResumePosition();
                task.addEvent(new SplitFinished(
                        readers.finishSplit(),
                        end,
                        validRowCount,
                        writtenRowCount,
                        badRecords,
                        converters.summarizeRead()));
                return COMPLETED;
            }
            validRowCount += buffers.input.getRowCount() - buffers.input.countRejectedRows();
            switch (converter.convert(buffers.input, buffers.output)) {
                case Aborted(Restart restart) -> {
                    return restart;
                }
                case Success(BadRecordSummary summary) -> badRecords = badRecords.plus(summary);
            }
            writtenRowCount += buffers.output.getRowCount();
            encodeBatch(task, buffers);
        }
    }

    private void encodeBatch(SplitTask task, BatchBuffers buffers) {
        TaskSink sink = new TaskSink(task, buffers);
        unreportedRowCount += buffers.output.getRowCount();
        if (buffers.output.getRowCount() > 0) {
            encoder.append(buffers.output, sink);
        }
        if (sink.buffers != null) {
            releaseBuffers(buffers);
        }
    }

    @SuppressWarnings("ReferenceEquality") // The schemas are compared only once for each converter.
    private BatchBuffers acquireBuffers(BatchConverter converter) {
        BatchBuffers buffers = bufferPool.poll();
        if (buffers != null && buffers.converter == converter) {
            return buffers;
        }
        if (buffers != null
                && buffers.input.getSchema().equals(converter.getSourceSchema())
                && buffers.output.getSchema().equals(converter.getOutputSchema())) {
            return new BatchBuffers(converter, buffers.input, buffers.output);
        }
        Batch input = new Batch(converter.getSourceSchema());
        return new BatchBuffers(converter, input, new Batch(converter.getOutputSchema(), input.getCapacity()));
    }

    private void releaseBuffers(BatchBuffers buffers) {
        if (buffers.getRetainedBytes() <= MAX_POOLED_BUFFER_BYTES) {
            bufferPool.add(buffers);
        }
    }

    private final class TaskSink implements FragmentSink {
        private final SplitTask task;

        /** The buffers of the batch that is being appended, until a fragment takes them over. */
        private @Nullable BatchBuffers buffers;

        TaskSink(SplitTask task, @Nullable BatchBuffers buffers) {
            this.task = task;
            this.buffers = buffers;
        }

        @Override
        public void add(Fragment fragment) {
            queueFragment(fragment, 0, () -> {});
        }

        @Override
        public void addWithBatch(Fragment fragment) {
            BatchBuffers retained = requireNonNull(buffers, "only one fragment can refer to a batch");
            buffers = null;
            queueFragment(fragment, retained.getRetainedBytes(), () -> releaseBuffers(retained));
        }

        private void queueFragment(Fragment fragment, long batchBytes, Runnable release) {
            task.addEvent(
                    new FragmentReady(fragment, unreportedRowCount, fragment.retainedBytes() + batchBytes, release));
            unreportedRowCount = 0;
        }
    }
}
