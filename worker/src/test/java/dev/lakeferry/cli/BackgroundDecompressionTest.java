package dev.lakeferry.cli;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import java.util.Set;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackgroundDecompressionTest {
    @Test
    void stopsThreadIfReaderCannotBeCreated(@TempDir Path directory) throws IOException, InterruptedException {
        byte[] content = new byte[5 << 20];
        new Random(1).nextBytes(content);
        Path file = directory.resolve("a.unknown.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
            out.write(content);
        }
        Set<Thread> earlierThreads = findDecompressionThreads();

        CliResult.run("preview", file).assertFailed(2, ErrorCode.FILE_FORMAT_UNKNOWN);

        for (Thread thread : findDecompressionThreads()) {
            assertThat(earlierThreads.contains(thread) || thread.join(Duration.ofSeconds(5)))
                    .as("%s has ended", thread)
                    .isTrue();
        }
    }

    private static Set<Thread> findDecompressionThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("decompression-"))
                .collect(toSet());
    }
}
