package dev.lakeferry.io.compression;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakeferry.testkit.Gzip;
import io.airlift.compress.Compressor;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.lzo.LzoCompressor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CompressionTypeTest {
    private static final byte[] CHUNK = "harbour ferry ".repeat(100).getBytes(UTF_8);

    private static byte[] compress(Compressor compressor) {
        byte[] output = new byte[compressor.maxCompressedLength(CHUNK.length)];
        return Arrays.copyOf(output, compressor.compress(CHUNK, 0, CHUNK.length, output, 0, output.length));
    }

    @ParameterizedTest
    @EnumSource(names = {"LZ4_HADOOP", "LZO_HADOOP"})
    void decompressesHadoopBlockWithMultipleChunks(CompressionType codec) throws IOException {
        byte[] part = compress(codec == CompressionType.LZ4_HADOOP ? new Lz4Compressor() : new LzoCompressor());
        byte[] framed = ByteBuffer.allocate(12 + 2 * part.length)
                .putInt(2 * CHUNK.length)
                .putInt(part.length)
                .put(part)
                .putInt(part.length)
                .put(part)
                .array();
        assertThat(codec.decompress(framed, 0, framed.length, 2 * CHUNK.length))
                .asString(UTF_8)
                .isEqualTo("harbour ferry ".repeat(200));
    }

    @Test
    void decompressesUnframedLegacyLz4() throws IOException {
        byte[] unframed = compress(new Lz4Compressor());
        assertThat(CompressionType.LZ4_HADOOP.decompress(unframed, 0, unframed.length, CHUNK.length))
                .isEqualTo(CHUNK);
    }

    @Test
    void enforcesDecompressedSizeLimit() throws IOException {
        byte[] gzip = Gzip.compress("x".repeat(1000));
        assertThat(CompressionType.GZIP.decompressUpTo(gzip, gzip.length, 1000)).isPresent();
        assertThat(CompressionType.GZIP.decompressUpTo(gzip, gzip.length, 999)).isEmpty();
        assertThatThrownBy(() -> CompressionType.GZIP.decompress(gzip, 0, gzip.length, 999))
                .isInstanceOf(IOException.class);
    }
}
