package dev.lakeferry.format.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.data.AllocationGate;
import dev.lakeferry.format.SplitRange;
import dev.lakeferry.io.FormatException;
import dev.lakeferry.io.FormatLimits;
import dev.lakeferry.io.LibraryCall;
import dev.lakeferry.io.ReadRange;
import dev.lakeferry.io.compression.CompressionType;
import dev.lakeferry.io.context.MemoryManager;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the header and the blocks of a container file. Avro's own reader does not detect truncation, and does not limit
 * the decompressed size of a block.
 */
final class AvroBlockReader {
    private static final byte[] MAGIC = {'O', 'b', 'j', 1};
    private static final int SYNC_BYTES = 16;
    private static final int CHECKSUM_BYTES = 4;
    private static final int UNGATED_BLOCK_BYTES = 4 << 20;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Block(long recordCount, byte[] bytes) {}

    /** {@code endOffset} is the offset of the first block. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Header(Schema schema, CompressionType codec, byte[] sync, long endOffset) {}

    private final BoundedInputStream in;
    private final BinaryDecoder decoder;
    private final ReadRange.End end;
    private final AllocationGate allocationGate;
    private final MemoryManager memoryManager;
    private final Header header;

    /** The file offset at which {@link #in} starts. */
    private final long inputOffset;

    /** The reader stops at a block whose preceding sync marker starts at this offset or later. */
    private final long rangeEnd;

    private long nextOffset;
    private boolean hasIncompleteBlock;

    /** Reads the header at the start of {@code file}. */
    AvroBlockReader(InputStream file, ReadRange.End end, AllocationGate allocationGate, MemoryManager memoryManager)
            throws IOException {
        this(file, null, new SplitRange(0, Long.MAX_VALUE, null), end, allocationGate, memoryManager);
    }

    /** Opens {@code range} of a complete file. The caller must then skip to the first block. */
    AvroBlockReader(
            InputStream input,
            Header header,
            SplitRange range,
            AllocationGate allocationGate,
            MemoryManager memoryManager)
            throws IOException {
        this(input, header, range, ReadRange.End.FINAL, allocationGate, memoryManager);
    }

    private AvroBlockReader(
            InputStream input,
            @Nullable Header knownHeader,
            SplitRange range,
            ReadRange.End end,
            AllocationGate allocationGate,
            MemoryManager memoryManager)
            throws IOException {
        this.in = BoundedInputStream.builder().setInputStream(input).get();
        this.decoder = DecoderFactory.get().directBinaryDecoder(in, null);
        this.end = end;
        this.allocationGate = allocationGate;
        this.memoryManager = memoryManager;
        inputOffset = range.getInputOffset();
        rangeEnd = range.end();
        header = knownHeader == null ? readHeader() : knownHeader;
        nextOffset = getOffset();
    }

    private Header readHeader() throws IOException {
        if (!Arrays.equals(in.readNBytes(MAGIC.length), MAGIC)) {
            throw new FormatException(
                    ErrorCode.CORRUPT_FILE,
                    "the Avro magic bytes are missing at the start of the file. Correct the file, or files.format");
        }
        Map<String, String> metadata = new HashMap<>();
        for (long entries = LibraryCall.decode(decoder::readMapStart);
                entries > 0;
                entries = LibraryCall.decode(decoder::mapNext)) {
            for (long i = 0; i < entries; i++) {
                metadata.put(
                        new String(readLengthPrefixedBytes(), UTF_8), new String(readLengthPrefixedBytes(), UTF_8));
            }
        }
        CompressionType codec = parseCodec(metadata.getOrDefault("avro.codec", "null"));
        byte[] sync = readFixedBytes(SYNC_BYTES);
        Schema schema = LibraryCall.decode(() -> new Schema.Parser(NameValidator.NO_VALIDATION)
                .setValidateDefaults(false)
                .parse(metadata.getOrDefault("avro.schema", "")));
        return new Header(schema, codec, sync, getOffset());
    }

    private long getOffset() {
        return inputOffset + in.getCount();
    }

    private static CompressionType parseCodec(String name) {
        return switch (name) {
            case "null" -> CompressionType.NONE;
            case "deflate" -> CompressionType.DEFLATE;
            case "snappy" -> CompressionType.SNAPPY;
            case "bzip2" -> CompressionType.BZIP2;
            case "xz" -> CompressionType.XZ;
            case "zstandard" -> CompressionType.ZSTD;
            default ->
                throw new FormatException(
                        ErrorCode.FILE_FEATURE_UNSUPPORTED,
                        "the codec '%s' is not defined by the Avro specification".formatted(name));
        };
    }

    Header getHeader() {
        return header;
    }

    /** Returns the file offset of the first unread block. */
    long getNextOffset() {
        return nextOffset;
    }

    /** Returns whether a growing file has ended in the middle of a block. */
    boolean hasIncompleteBlock() {
        return hasIncompleteBlock;
    }

    void skipTo(long offset) throws IOException {
        nextOffset = offset;
        if (isInRange(offset)) {
            in.skipNBytes(offset - getOffset());
        }
    }

    /**
     * Skips to the block after the first sync marker that starts in the range, or past the range if there is none. The bytes of
     * a value can equal the marker, so the result is a guess.
     */
    void skipPastSyncMarker() throws IOException {
        ByteBuffer sync = ByteBuffer.wrap(header.sync);
        long syncHigh = sync.getLong();
        long syncLow = sync.getLong();
        // The input starts one byte before the range.
        in.skipNBytes(1);
        long firstMarkerEnd = getOffset() + SYNC_BYTES;
        long high = 0;
        long low = 0;
        for (int next; isInRange(getOffset() + 1) && (next = in.read()) >= 0; ) {
            high = (high << Byte.SIZE) | (low >>> (Long.SIZE - Byte.SIZE));
            low = (low << Byte.SIZE) | next;
            if (low == syncLow && high == syncHigh && getOffset() >= firstMarkerEnd) {
                nextOffset = getOffset();
                return;
            }
        }
        nextOffset = rangeEnd + SYNC_BYTES;
    }

    private boolean isInRange(long blockOffset) {
        return blockOffset - SYNC_BYTES < rangeEnd;
    }

    Optional<Block> readNextBlock() throws IOException {
        if (!isInRange(nextOffset)) {
            return Optional.empty();
        }
        long recordCount;
        byte[] compressed;
        try {
            recordCount = decoder.readLong();
            compressed = readLengthPrefixedBytes();
            if (recordCount < 0 || !Arrays.equals(readFixedBytes(SYNC_BYTES), header.sync)) {
                throw new IOException("invalid block");
            }
        } catch (EOFException e) {
            hasIncompleteBlock = getOffset() > nextOffset;
            if (hasIncompleteBlock && end == ReadRange.End.FINAL) {
                throw e;
            }
            return Optional.empty();
        }
        nextOffset = getOffset();
        return Optional.of(new Block(recordCount, decompress(compressed)));
    }

    private byte[] decompress(byte[] compressed) throws IOException {
        CompressionType codec = header.codec;
        int length = LibraryCall.requireInRange(
                codec == CompressionType.SNAPPY ? compressed.length - CHECKSUM_BYTES : compressed.length,
                compressed.length,
                "the block size");
        // The size is unknown, so a first attempt has a small limit. The limit of XZ also applies to its large
        // dictionary.
        byte[] uncompressed = codec == CompressionType.XZ
                ? null
                : codec.decompressUpTo(compressed, length, UNGATED_BLOCK_BYTES).orElse(null);
        if (uncompressed == null) {
            allocationGate.awaitMemory(memoryManager.getMaxBlockBytes());
            uncompressed = codec.decompressUpTo(compressed, length, memoryManager.getMaxBlockBytes())
                    .orElseThrow(this::createBlockTooLargeError);
        }
        if (codec == CompressionType.SNAPPY) {
            CRC32 checksum = new CRC32();
            checksum.update(uncompressed);
            if ((int) checksum.getValue() != ByteBuffer.wrap(compressed).getInt(length)) {
                throw new IOException("block checksum mismatch");
            }
        }
        return uncompressed;
    }

    private byte[] readLengthPrefixedBytes() throws IOException {
        long length = decoder.readLong();
        if (length > memoryManager.getMaxBlockBytes()) {
            throw createBlockTooLargeError();
        }
        allocationGate.awaitMemory(length);
        return readFixedBytes(LibraryCall.requireInRange(length, memoryManager.getMaxBlockBytes(), "a length"));
    }

    private byte[] readFixedBytes(int length) throws IOException {
        byte[] bytes = new byte[length];
        decoder.readFixed(bytes);
        return bytes;
    }

    private FormatException createBlockTooLargeError() {
        return FormatLimits.createMemoryLimitError("an Avro block has", memoryManager.getMaxBlockBytes());
    }
}
