package dev.lakeferry.io.compression;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import dev.lakeferry.api.sync.FilesDestinationSpec;
import dev.lakeferry.io.ByteArrayBuilder;
import dev.lakeferry.io.LibraryCall;
import io.airlift.compress.Decompressor;
import io.airlift.compress.MalformedInputException;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lzo.LzoDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateCompressorInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateCompressorOutputStream;
import org.apache.commons.compress.compressors.deflate.DeflateParameters;
import org.brotli.dec.BrotliInputStream;
import org.tukaani.xz.BasicArrayCache;
import org.tukaani.xz.XZInputStream;
import org.xerial.snappy.Snappy;

/** The compression codecs of Parquet pages, Avro blocks and text files. */
public enum CompressionType {
    NONE,
    SNAPPY,
    GZIP,
    DEFLATE,
    ZSTD,
    BROTLI,
    BZIP2,
    XZ,
    LZ4,
    LZ4_HADOOP,
    LZO_HADOOP;

    /** The default gzip level takes three times as long, for 10% smaller output. */
    private static final int DEFLATE_LEVEL = 2;

    private static final int ZSTD_LEVEL = 3;

    public static CompressionType of(FilesDestinationSpec.Compression compression) {
        return valueOf(compression.name());
    }

    /** Returns the suffix of a file that {@link #createCompressingStream} has compressed as a whole. */
    public String getFileSuffix() {
        return switch (this) {
            case NONE -> "";
            case GZIP -> ".gz";
            case ZSTD -> ".zst";
            default -> throw new IllegalStateException("The codec %s does not compress whole files".formatted(this));
        };
    }

    /** Adds the compressed bytes to {@code output}. */
    public void compress(ByteArrayBuilder uncompressed, ByteArrayBuilder output) throws IOException {
        if (this != SNAPPY && this != ZSTD) {
            try (OutputStream out = createCompressingStream(output)) {
                uncompressed.writeTo(out);
            }
            return;
        }
        int maxCompressedLength = this == SNAPPY
                ? Snappy.maxCompressedLength(uncompressed.getLength())
                : (int) Zstd.compressBound(uncompressed.getLength());
        int position = output.reserve(maxCompressedLength);
        output.setLength(position
                + (this == SNAPPY
                        ? Snappy.compress(
                                uncompressed.getArray(), 0, uncompressed.getLength(), output.getArray(), position)
                        : (int) Zstd.compressByteArray(
                                output.getArray(),
                                position,
                                maxCompressedLength,
                                uncompressed.getArray(),
                                0,
                                uncompressed.getLength(),
                                ZSTD_LEVEL)));
    }

    /** Returns a stream that compresses into {@code out}. Flushing it emits all data written so far. */
    public OutputStream createCompressingStream(OutputStream out) throws IOException {
        return switch (this) {
            case NONE -> out;
            case ZSTD -> new ZstdOutputStreamNoFinalizer(out, ZSTD_LEVEL).setChecksum(true);
            case GZIP ->
                new GZIPOutputStream(out, 64 * 1024, true) {
                    {
                        def.setLevel(DEFLATE_LEVEL);
                    }
                };
            case DEFLATE -> {
                DeflateParameters parameters = createRawDeflateParameters();
                parameters.setCompressionLevel(DEFLATE_LEVEL);
                yield new DeflateCompressorOutputStream(out, parameters);
            }
            default -> throw new IllegalStateException(this + " is not written as a stream");
        };
    }

    /** Decompresses a range whose decompressed length must equal {@code size}. */
    public byte[] decompress(byte[] bytes, int from, int to, int size) throws IOException {
        LibraryCall.requireInRange(size, Integer.MAX_VALUE, "the decompressed size");
        if (this == NONE && from == 0 && to == size && size == bytes.length) {
            return bytes;
        }
        byte[] uncompressed = new byte[size];
        decompress(bytes, from, to, uncompressed, size);
        return uncompressed;
    }

    /** Decompresses a range to the start of {@code uncompressed}. Its decompressed length must equal {@code size}. */
    public void decompress(byte[] bytes, int from, int to, byte[] uncompressed, int size) throws IOException {
        if (size == 0) {
            return;
        }
        int length = to - from;
        long actual = LibraryCall.<Number>decode(() -> switch (this) {
                    // The native code does not validate the length that is encoded in the data.
                    case SNAPPY ->
                        Snappy.uncompressedLength(bytes, from, length) == size
                                ? Snappy.uncompress(bytes, from, length, uncompressed, 0)
                                : -1;
                    case ZSTD -> Zstd.decompressByteArray(uncompressed, 0, size, bytes, from, length);
                    case LZ4 -> new Lz4Decompressor().decompress(bytes, from, length, uncompressed, 0, size);
                    case LZO_HADOOP ->
                        decompressHadoopFrames(
                                new LzoDecompressor(), ByteBuffer.wrap(bytes, from, length), uncompressed);
                    // Old versions of Arrow left Hadoop's frames out.
                    case LZ4_HADOOP ->
                        decompressHadoopFrames(
                                                new Lz4Decompressor(),
                                                ByteBuffer.wrap(bytes, from, length),
                                                uncompressed)
                                        == size
                                ? size
                                : new Lz4Decompressor().decompress(bytes, from, length, uncompressed, 0, size);
                    default -> {
                        try (InputStream in = createDecompressingStream(bytes, from, to, size)) {
                            yield in.readNBytes(uncompressed, 0, size) + (in.read() < 0 ? 0L : 1L);
                        }
                    }
                })
                .longValue();
        if (actual != size) {
            throw new IOException(
                    "decompressed size differs from the expected %s bytes (codec %s)".formatted(size, this));
        }
    }

    /** Decompresses data of unknown length. Returns empty if the result exceeds {@code limit} bytes. */
    public Optional<byte[]> decompressUpTo(byte[] bytes, int to, int limit) throws IOException {
        if (this == NONE || this == SNAPPY) {
            int size = this == NONE ? to : Snappy.uncompressedLength(bytes, 0, to);
            return size < 0 || size > limit ? Optional.empty() : Optional.of(decompress(bytes, 0, to, size));
        }
        return LibraryCall.decode(() -> {
            try (InputStream in = createDecompressingStream(bytes, 0, to, limit)) {
                byte[] uncompressed = in.readNBytes(limit);
                return in.read() < 0 ? Optional.of(uncompressed) : Optional.empty();
            }
        });
    }

    private InputStream createDecompressingStream(byte[] bytes, int from, int to, int memoryLimit) throws IOException {
        InputStream in = new ByteArrayInputStream(bytes, from, to - from);
        return switch (this) {
            case NONE -> in;
            case GZIP -> InputDecoder.gunzip(in);
            case DEFLATE -> new DeflateCompressorInputStream(in, createRawDeflateParameters());
            case ZSTD -> new ZstdInputStreamNoFinalizer(in, RecyclingBufferPool.INSTANCE);
            case BROTLI -> new BrotliInputStream(in);
            case BZIP2 -> new BZip2CompressorInputStream(in, true);
            case XZ -> new XZInputStream(in, memoryLimit >> 10, BasicArrayCache.getInstance());
            case SNAPPY, LZ4, LZ4_HADOOP, LZO_HADOOP -> throw new IllegalStateException(this + " is not a stream");
        };
    }

    private static DeflateParameters createRawDeflateParameters() {
        DeflateParameters parameters = new DeflateParameters();
        parameters.setWithZlibHeader(false);
        return parameters;
    }

    /**
     * Decompresses Hadoop framing: each block starts with its uncompressed size, and each of its chunks with its
     * compressed size. Returns the decompressed length, or -1 if the framing is invalid.
     */
    private static int decompressHadoopFrames(Decompressor codec, ByteBuffer framed, byte[] uncompressed) {
        int decompressedLength = 0;
        try {
            while (framed.hasRemaining()) {
                for (long blockEnd = decompressedLength + Integer.toUnsignedLong(framed.getInt());
                        decompressedLength < blockEnd; ) {
                    int length = framed.getInt();
                    ByteBuffer output =
                            ByteBuffer.wrap(uncompressed, decompressedLength, uncompressed.length - decompressedLength);
                    codec.decompress(framed.slice(framed.position(), length), output);
                    framed.position(framed.position() + length);
                    decompressedLength = output.position();
                }
            }
            return decompressedLength;
        } catch (MalformedInputException | BufferUnderflowException | IndexOutOfBoundsException e) {
            return -1;
        }
    }
}
