package dev.lakeferry.format.avro;

import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.ResumePosition;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.format.SplitDecoder;
import dev.lakeferry.format.SplitRange;
import dev.lakeferry.io.FormatException;
import dev.lakeferry.io.ReadRange;
import dev.lakeferry.io.compression.InputDecoder;
import dev.lakeferry.io.context.MemoryManager;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Optional;

/** Reads ranges of an Avro file. A block belongs to the range in which the sync marker before it starts. */
record AvroSplitDecoder(
        SourceProperties properties,
        AvroBlockReader.Header header,
        AvroReader.Doubles doubles,
        MemoryManager memoryManager)
        implements SplitDecoder {
    /** Reads the header. Returns empty if the file is compressed as a whole. */
    static Optional<SplitDecoder> create(
            SourceProperties properties,
            InputStream file,
            AvroReader.Doubles doubles,
            ReadOptions readOptions,
            MemoryManager memoryManager) {
        try {
            PushbackInputStream input = new PushbackInputStream(file, InputDecoder.MAGIC_BYTES);
            byte[] magic = input.readNBytes(InputDecoder.MAGIC_BYTES);
            if (InputDecoder.isCompressed(magic)) {
                return Optional.empty();
            }
            input.unread(magic);
            AvroBlockReader blocks =
                    new AvroBlockReader(input, ReadRange.End.FINAL, readOptions.allocationGate(), memoryManager);
            return Optional.of(new AvroSplitDecoder(properties, blocks.getHeader(), doubles, memoryManager));
        } catch (IOException | RuntimeException e) {
            throw FormatException.translateError(properties.file(), "Avro", e);
        }
    }

    @Override
    public int getCompressionRatio() {
        return switch (header.codec()) {
            case NONE -> 1;
            case SNAPPY -> 2;
            default -> 4;
        };
    }

    @Override
    public BatchReader openReader(InputStream input, SplitRange range, ReadOptions readOptions) {
        try {
            AvroBlockReader blocks = new AvroBlockReader(
                    new BufferedInputStream(input), header, range, readOptions.allocationGate(), memoryManager);
            ResumePosition start = range.start() == 0 ? new ResumePosition(header.endOffset(), 1) : range.firstRecord();
            if (start == null) {
                blocks.skipPastSyncMarker();
            } else {
                blocks.skipTo(start.offset());
            }
            return new AvroReader(
                    properties,
                    input,
                    blocks,
                    start == null ? ResumePosition.UNKNOWN_LINE : start.line(),
                    doubles,
                    readOptions);
        } catch (IOException | RuntimeException e) {
            throw FormatException.translateError(properties.file(), "Avro", e);
        }
    }
}
