package dev.lakeferry.testkit.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PathMappingTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /opt/lakeferry/bin/lakeferry | /tmp/dist/bin/lakeferry
            --plan=/run/plan/plan.json   | --plan=/tmp/plan/plan.json
            /run/plan/inner/file         | /tmp/inner/file
            /run/secrets                 | /pod/run/secrets
            -Da=/tmp -Db=/tmp/b/         | -Da=/scratch -Db=/scratch/b/
            /tmpfile                     | /tmpfile
            /usr/tmp                     | /usr/tmp
            data/tmp                     | data/tmp
            http://tmp/run               | http://tmp/run
            /                            | /
            """)
    void rewritesPathsAtInsideOrAboveAMount(String text, String expected) {
        var paths = new PathMapping(Path.of("/pod"));
        paths.mount("/opt/lakeferry", Path.of("/tmp/dist"));
        paths.mount("/run/plan", Path.of("/tmp/plan"));
        paths.mount("/run/plan/inner", Path.of("/tmp/inner"));
        paths.mount("/run/secrets/0", Path.of("/tmp/secret"));
        paths.mount("/tmp", Path.of("/scratch"));

        assertThat(paths.rewrite(text)).isEqualTo(expected);
    }

    @Test
    void linksMountsIntoParentDirectories(@TempDir Path root, @TempDir Path outer, @TempDir Path inner)
            throws IOException {
        Files.writeString(inner.resolve("key"), "value");
        var paths = new PathMapping(root);
        paths.mount("/run/outer/secrets/0", inner);
        paths.mount("/run/outer", outer);

        paths.createLinks();

        assertThat(Path.of(paths.rewrite("/run"), "outer/secrets/0/key")).hasContent("value");
        assertThat(Path.of(paths.rewrite("/run/outer/secrets"), "0/key")).hasContent("value");
    }
}
