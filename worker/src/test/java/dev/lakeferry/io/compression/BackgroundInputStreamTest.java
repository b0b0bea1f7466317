package dev.lakeferry.io.compression;

import static dev.lakeferry.io.context.TestWorkerContext.WORKER_CONTEXT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakeferry.spi.source.FileChangedException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.commons.io.input.BrokenInputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BackgroundInputStreamTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, (1 << 20) - 1, 1 << 20, (3 << 20) + 1})
    void returnsAllBytes(int length) throws IOException {
        byte[] expected = new byte[length];
        new Random(length).nextBytes(expected);
        try (InputStream input =
                new BackgroundInputStream(new ByteArrayInputStream(expected), WORKER_CONTEXT.executor())) {
            assertThat(Arrays.mismatch(input.readAllBytes(), expected)).isEqualTo(-1);
            assertThat(input.read()).isEqualTo(-1);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10, 1 << 20})
    void rethrowsErrorsUnchangedAfterThePrecedingBytes(int length) throws IOException {
        for (Exception error : List.of(new IOException("truncated"), new FileChangedException("a.csv.gz"))) {
            InputStream failing =
                    new SequenceInputStream(new ByteArrayInputStream(new byte[length]), new BrokenInputStream(error));
            InputStream input = new BackgroundInputStream(failing, WORKER_CONTEXT.executor());
            assertThat(input.readNBytes(new byte[length], 0, length)).isEqualTo(length);
            assertThatThrownBy(input::read).isSameAs(error);
        }
    }
}
