package dev.lakeferry.format.parquet;

import dev.lakeferry.format.RandomAccessInput;
import dev.lakeferry.io.FormatException;
import dev.lakeferry.io.LibraryCall;
import dev.lakeferry.io.compression.CompressionType;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** The pages of one column chunk, checked and decompressed. */
final class PageReader {
    /** Enough for a header without long statistics. */
    private static final int HEADER_BYTES = 256;

    /** A page. In a version 2 data page, the levels are stored separately from the values. */
    record Page(PageHeader header, ByteBuffer levels, ByteBuffer body) {}

    private final RandomAccessInput file;
    private final ParquetFooter.Chunk chunk;
    private final PageMemory memory;
    private final Allocation dictionary = new Allocation();
    private final Allocation dataPage = new Allocation();
    private long position;

    /** The memory of one retained page. */
    private final class Allocation {
        long reservedBytes;
        byte @Nullable [] reusableBuffer;

        byte[] acquireBuffer(int size) {
            byte[] buffer = memory.acquireBuffer(size);
            reusableBuffer = buffer;
            return buffer;
        }

        void release() {
            if (reusableBuffer != null) {
                memory.releaseBuffer(reusableBuffer);
            }
            memory.release(reservedBytes);
            reusableBuffer = null;
            reservedBytes = 0;
        }
    }

    PageReader(RandomAccessInput file, ParquetFooter.Chunk chunk, PageMemory memory) {
        this.file = file;
        this.chunk = chunk;
        this.memory = memory;
        this.position = chunk.start();
    }

    static <T> T requireField(@Nullable T value, String name) throws IOException {
        if (value == null) {
            throw new IOException("a page has no " + name);
        }
        return value;
    }

    /** Keeps the current data page valid after the next one is read. */
    void preventBufferReuse() {
        dataPage.reusableBuffer = null;
    }

    /** Invalidates the data page and the dictionary. */
    void releasePages() {
        dataPage.release();
        dictionary.release();
    }

    /** Reads the next page, and invalidates the previous data page. */
    Page readNextPage() throws IOException {
        if (position >= chunk.declaredEnd()) {
            throw new IOException("the pages of a column chunk have fewer values than its metadata declares");
        }
        PageHeader header = LibraryCall.decode(() -> Util.readPageHeader(new HeaderInputStream()));
        int storedSize = LibraryCall.requireInRange(
                header.getCompressed_page_size(), chunk.end() - position, "the compressed page size");
        int size = LibraryCall.requireInRange(header.getUncompressed_page_size(), Integer.MAX_VALUE, "the page size");
        var headerV2 = header.getData_page_header_v2();
        CompressionType codec = headerV2 == null || headerV2.isIs_compressed() ? chunk.codec() : CompressionType.NONE;
        boolean isCopied = codec != CompressionType.NONE || storedSize != size;
        dataPage.release();
        Allocation allocation = header.getType() == PageType.DICTIONARY_PAGE ? dictionary : dataPage;
        memory.reserve(size, isCopied ? storedSize : 0);
        allocation.reservedBytes += size;
        Allocation storedPage = new Allocation();
        ByteBuffer stored =
                isCopied ? file.read(position, storedSize, storedPage::acquireBuffer) : file.read(position, storedSize);
        position += storedSize;
        if (header.isSetCrc()) {
            CRC32 checksum = new CRC32();
            checksum.update(stored.duplicate());
            if ((int) checksum.getValue() != header.getCrc()) {
                throw new IOException("page checksum mismatch");
            }
        }
        int levelBytes = headerV2 == null
                ? 0
                : LibraryCall.requireInRange(
                        (long) headerV2.getRepetition_levels_byte_length()
                                + headerV2.getDefinition_levels_byte_length(),
                        Math.min(storedSize, size),
                        "the size of the levels");
        byte[] levels = new byte[levelBytes];
        stored.get(levels);
        ByteBuffer body = isCopied ? decompress(codec, stored, size - levelBytes, allocation) : stored.slice();
        storedPage.release();
        return new Page(header, ByteBuffer.wrap(levels), body.order(ByteOrder.LITTLE_ENDIAN));
    }

    @SuppressWarnings("ByteBufferBackingArray") // The array offset is added.
    private ByteBuffer decompress(CompressionType codec, ByteBuffer stored, int size, Allocation allocation)
            throws IOException {
        byte[] buffer = allocation.acquireBuffer(size);
        int from = stored.arrayOffset() + stored.position();
        codec.decompress(stored.array(), from, from + stored.remaining(), buffer, size);
        return ByteBuffer.wrap(buffer, 0, size);
    }

    /** Advances the position only by the consumed bytes, since a page header does not encode its own length. */
    private final class HeaderInputStream extends InputStream {
        private ByteBuffer lookahead = ByteBuffer.allocate(0);

        @Override
        public int read() {
            if (!lookahead.hasRemaining()) {
                lookahead = readAhead();
            }
            if (!lookahead.hasRemaining()) {
                return -1;
            }
            position++;
            return lookahead.get() & 0xFF;
        }

        /** The Thrift decoder calls this, so a defect here must not look like one of its exceptions. */
        private ByteBuffer readAhead() {
            try {
                return file.read(
                        position, (int) Math.min(HEADER_BYTES + 2L * lookahead.capacity(), chunk.end() - position));
            } catch (RuntimeException e) {
                throw FormatException.translateError("a Parquet page header", "Parquet", e);
            }
        }

        @Override
        public int read(byte[] output, int offset, int length) {
            int next = read();
            output[offset] = (byte) next;
            return next < 0 ? -1 : 1;
        }
    }
}
