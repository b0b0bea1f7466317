package dev.lakeferry.format.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.data.AllocationGate;
import dev.lakeferry.data.ResumePosition;
import dev.lakeferry.data.vector.Utf8;
import dev.lakeferry.io.FormatException;
import dev.lakeferry.io.FormatLimits;
import dev.lakeferry.io.ReadRange;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import org.jspecify.annotations.Nullable;

/** Reads a stream into caller-provided buffers for a tokenizer. */
final class CsvInput {
    private static final int LOOKAHEAD_BYTES = 4096;
    private static final int MIN_CHUNK_BYTES = 32 * 1024;

    private final PushbackInputStream in;
    private final @Nullable FooterFinder footer;
    private final CsvTokenizer tokenizer;
    private final ReadRange.End end;

    private byte[] buffer = {};
    private int chunkSize;
    /** Limits the next chunk to what one batch is expected to consume, since the rest would be copied and indexed again. */
    private int expectedBatchBytes = Integer.MAX_VALUE;

    private long bufferOffset;
    private int limit;
    /** Where the tokenizer's part of the buffer ends. The rows from here to {@code limit} may be the footer. */
    private int footerStart;
    /** The byte at {@code footerStart}, which the tokenizer overwrites with its sentinel. */
    private byte firstFooterByte;

    private boolean isStreamExhausted;
    private long firstLine;
    private long stopOffset = Long.MAX_VALUE;
    private AllocationGate allocationGate = AllocationGate.OPEN;

    /** The stream starts at {@code offset} in the file. */
    CsvInput(InputStream in, long offset, ReadRange.End end, CsvTokenizer tokenizer, int chunkSize) {
        this(in, offset, end, tokenizer, chunkSize, null);
    }

    /** The rows that {@code footer} finds at the end of the stream never reach the tokenizer. */
    CsvInput(
            InputStream in,
            long offset,
            ReadRange.End end,
            CsvTokenizer tokenizer,
            int chunkSize,
            @Nullable FooterFinder footer) {
        this.in = new PushbackInputStream(in, LOOKAHEAD_BYTES);
        this.footer = footer;
        this.bufferOffset = offset;
        this.end = end;
        this.tokenizer = tokenizer;
        this.chunkSize = chunkSize;
    }

    /**
     * Copies the unread bytes to {@code spareBuffer}, or to a larger buffer, reads more input, and advances the tokenizer to
     * the first record.
     *
     * @return false at the end of the input
     */
    boolean advance(byte[] spareBuffer) throws IOException {
        if (hasReachedStop()) {
            return false;
        }
        int defaultCapacity = chunkSize + CsvTokenizer.PADDING;
        int unread = limit - tokenizer.getPosition();
        int requiredCapacity = Math.max(defaultCapacity, unread + CsvTokenizer.PADDING);
        refill(
                spareBuffer.length >= requiredCapacity ? spareBuffer : new byte[requiredCapacity],
                Math.min(chunkSize, expectedBatchBytes));
        while (!tokenizer.nextRecord()) {
            if (isStreamExhausted || hasReachedStop()) {
                return false;
            }
            unread = limit - tokenizer.getPosition();
            if (unread > FormatLimits.MAX_RECORD_BYTES) {
                throw new FormatException(
                        ErrorCode.FORMAT_LIMIT_EXCEEDED,
                        tokenizer.getNextLine(),
                        FormatLimits.RECORD_TOO_LONG + ". Look for a quote that is never closed"
                                + (footer == null ? "" : ", or lower files.csv.skipFooterRows"));
            }
            // Grow in bounded steps, so that few bytes of the following records must be copied to the next buffer.
            int size = Math.max(
                    chunkSize,
                    Math.min(
                            unread + Math.min(unread, FormatLimits.MAX_RECORD_BYTES / 8),
                            FormatLimits.MAX_RECORD_BYTES + 3));
            int capacity = size + CsvTokenizer.PADDING;
            allocationGate.awaitMemory(capacity);
            refill(buffer.length >= capacity ? buffer : new byte[capacity], size);
        }
        return true;
    }

    private void refill(byte[] next, int size) throws IOException {
        int unread = limit - tokenizer.getPosition();
        firstLine = tokenizer.getNextLine();
        System.arraycopy(buffer, tokenizer.getPosition(), next, 0, unread);
        if (footerStart < limit) {
            next[footerStart - tokenizer.getPosition()] = firstFooterByte;
        }
        bufferOffset += tokenizer.getPosition();
        buffer = next;
        limit = unread;
        if (!isStreamExhausted && limit < size) {
            limit += in.readNBytes(buffer, limit, size - limit);
            isStreamExhausted = limit < size;
        }
        boolean isLast = isStreamExhausted && end == ReadRange.End.FINAL;
        footerStart = footer == null ? limit : footer.findStart(buffer, limit, firstLine, isLast);
        firstFooterByte = buffer[footerStart];
        tokenizer.resume(buffer, footerStart, isLast || footer != null);
        tokenizer.stopAt(stopOffset - bufferOffset);
    }

    /** Ends the input before the first record that starts at or after {@code offset} in the file. */
    void stopAt(long offset) {
        stopOffset = offset;
        tokenizer.stopAt(offset - bufferOffset);
    }

    /** Sizes the next chunk for a batch of {@code capacity} rows, given that the current chunk has yielded {@code rowCount} rows. */
    void adaptChunkSize(int rowCount, int capacity) {
        long fullBatchBytes = (long) tokenizer.getPosition() * capacity / Math.max(rowCount, 1);
        expectedBatchBytes = Math.clamp(fullBatchBytes, MIN_CHUNK_BYTES, Integer.MAX_VALUE);
    }

    void setAllocationGate(AllocationGate gate) {
        allocationGate = gate;
    }

    private boolean hasReachedStop() {
        return bufferOffset + tokenizer.getPosition() >= stopOffset;
    }

    /** Returns where the first record that the tokenizer has not returned starts. */
    ResumePosition getResumePosition() {
        return new ResumePosition(bufferOffset + tokenizer.getPosition(), tokenizer.getNextLine());
    }

    /** Returns whether the input of a growing file has ended in the middle of a record, or in rows that may be its footer. */
    boolean hasDeferredRecord() {
        return isStreamExhausted && end == ReadRange.End.OPEN && tokenizer.getPosition() < limit;
    }

    /** Returns the byte after the current record. The result is negative if that byte is not ASCII or not in the buffer. */
    int peekBufferedByte() {
        return tokenizer.getPosition() < footerStart ? buffer[tokenizer.getPosition()] : -1;
    }

    /** Returns the text after the current record, up to a few KiB, without consuming it. */
    String peekText() throws IOException {
        int buffered = Math.min(limit - tokenizer.getPosition(), LOOKAHEAD_BYTES);
        byte[] following = isStreamExhausted ? new byte[0] : in.readNBytes(LOOKAHEAD_BYTES - buffered);
        in.unread(following);
        return new String(buffer, tokenizer.getPosition(), buffered, UTF_8) + new String(following, UTF_8);
    }

    /**
     * Skips to {@code resumePosition}, the resume position of an earlier read, and then reads chunks of {@code newChunkSize}
     * bytes.
     */
    void skipTo(ResumePosition resumePosition, int newChunkSize) throws IOException {
        if (footerStart < limit) {
            buffer[footerStart] = firstFooterByte;
        }
        long relativeOffset = resumePosition.offset() - bufferOffset;
        int previousByte;
        if (relativeOffset > limit) {
            in.skipNBytes(relativeOffset - limit - 1);
            previousByte = in.read();
            limit = 0;
        } else {
            previousByte = relativeOffset > 0 ? buffer[(int) relativeOffset - 1] : -1;
            limit -= (int) Math.max(relativeOffset, 0);
            System.arraycopy(buffer, (int) Math.max(relativeOffset, 0), buffer, 0, limit);
        }
        if (previousByte != '\n' && previousByte != '\r') {
            throw new FormatException(
                    ErrorCode.INVALID_TEXT_ENCODING,
                    resumePosition.line(),
                    "an earlier run stopped here, but the stored offset is no longer the start of a line. Restore the previous files.encoding");
        }
        bufferOffset = resumePosition.offset();
        chunkSize = newChunkSize;
        footerStart = limit;
        tokenizer.setNextLine(resumePosition.line());
        tokenizer.resume(buffer, limit, false);
    }

    byte[] getBuffer() {
        return buffer;
    }

    /** Checks the records that the tokenizer has returned since the last {@link #advance}. */
    void requireValidUtf8() {
        int invalid = Utf8.findFirstInvalidByte(buffer, 0, tokenizer.getPosition());
        if (invalid >= 0) {
            throw FormatException.notUtf8(firstLine
                    + new String(buffer, 0, invalid + 1, ISO_8859_1).lines().count()
                    - 1);
        }
    }
}
