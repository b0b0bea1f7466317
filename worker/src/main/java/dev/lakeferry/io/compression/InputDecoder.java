package dev.lakeferry.io.compression;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.lakeferry.io.FormatException;
import dev.lakeferry.io.ReadRange;
import dev.lakeferry.io.context.TaskExecutor;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.nio.charset.Charset;
import java.util.Optional;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdUtils;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** Decompresses a file's bytes, and converts text to UTF-8. */
public final class InputDecoder {
    private static final int BUFFER_SIZE = 64 * 1024;
    public static final int MAGIC_BYTES = 4;

    /** Creates a reader over a file's decompressed bytes. The reader must close the stream. */
    public interface ReaderFactory<R> {
        R createReader(InputStream bytes) throws IOException;
    }

    /**
     * A file whose stored bytes a reader sees unchanged.
     *
     * @param bytes the file from its first byte
     * @param textOffset the length of the byte-order mark
     */
    public record PlainText(InputStream bytes, int textOffset) {}

    private InputDecoder() {}

    /**
     * Opens a reader over the decompressed input, and closes the input on failure. For {@code formatName}, see {@link
     * FormatException#translateError}.
     */
    public static <R> R openReader(
            String file, String formatName, InputStream rawInput, ReadRange readRange, ReaderFactory<R> readerFactory) {
        InputStream bytes = rawInput;
        try {
            bytes = decompress(rawInput, readRange.end());
            R reader = readerFactory.createReader(bytes);
            bytes = InputStream.nullInputStream();
            return reader;
        } catch (IOException | RuntimeException e) {
            throw FormatException.translateError(file, formatName, e);
        } finally {
            IOUtils.closeQuietly(bytes);
        }
    }

    /** Returns the file in {@code rawInput}, unless it is compressed or in another charset than UTF-8. */
    public static Optional<PlainText> openPlainText(InputStream rawInput, Charset declared) throws IOException {
        PushbackInputStream bytes = new PushbackInputStream(rawInput, MAGIC_BYTES);
        byte[] start = peekMagicBytes(bytes);
        if (isCompressed(start)) {
            return Optional.empty();
        }
        return transcodeToUtf8(new ByteArrayInputStream(start), declared) instanceof BOMInputStream text
                ? Optional.of(new PlainText(bytes, text.hasBOM() ? text.getBOM().length() : 0))
                : Optional.empty();
    }

    /** Decompresses a complete file on another thread. {@code file} names it in a failure. */
    public static InputStream decompressInBackground(String file, InputStream rawInput, TaskExecutor executor) {
        try {
            return new BackgroundInputStream(decompress(rawInput, ReadRange.End.FINAL), executor);
        } catch (IOException e) {
            throw FormatException.translateError(file, "gzip", e);
        }
    }

    private static byte[] peekMagicBytes(PushbackInputStream in) throws IOException {
        byte[] magic = in.readNBytes(MAGIC_BYTES);
        in.unread(magic);
        return magic;
    }

    public static boolean isCompressed(byte[] start) {
        return ZstdUtils.matches(start, start.length) || GzipCompressorInputStream.matches(start, start.length);
    }

    /**
     * Decompresses gzip and zstd, detected by magic number because file names and Content-Encoding headers are
     * unreliable.
     */
    private static InputStream decompress(InputStream rawInput, ReadRange.End end) throws IOException {
        PushbackInputStream in = new PushbackInputStream(rawInput, MAGIC_BYTES);
        byte[] magic = peekMagicBytes(in);
        if (ZstdUtils.matches(magic, magic.length)) {
            return new ZstdInputStreamNoFinalizer(in).setContinuous(end == ReadRange.End.OPEN);
        }
        if (!GzipCompressorInputStream.matches(magic, magic.length)) {
            return in;
        }
        return end == ReadRange.End.OPEN ? new PartialGzipInputStream(in) : gunzip(in);
    }

    /**
     * Uses Commons Compress, because the JDK treats a corrupt second gzip member as the end of the file, which loses
     * rows.
     */
    static GzipCompressorInputStream gunzip(InputStream rawInput) throws IOException {
        return GzipCompressorInputStream.builder()
                .setInputStream(new BufferedInputStream(rawInput))
                .setDecompressConcatenated(true)
                .get();
    }

    /**
     * Returns the text in UTF-8, without its byte-order mark. Bytes that are invalid in another charset throw
     * {@link CharacterCodingException}; UTF-8 passes through unchecked.
     */
    public static InputStream transcodeToUtf8(InputStream text, Charset declared) throws IOException {
        BOMInputStream in = BOMInputStream.builder()
                .setInputStream(text)
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE)
                .get();
        Charset charset = in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : declared;
        if (charset.equals(UTF_8)) {
            return in;
        }
        return ReaderInputStream.builder()
                .setReader(new InputStreamReader(in, charset.newDecoder()))
                .setCharset(UTF_8)
                .setBufferSize(BUFFER_SIZE)
                .get();
    }
}
