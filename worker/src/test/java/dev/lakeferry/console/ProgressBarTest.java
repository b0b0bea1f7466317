package dev.lakeferry.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.auth.Redactor;
import dev.lakeferry.console.log.CommandLog;
import dev.lakeferry.console.log.LogFormat;
import dev.lakeferry.protocol.RunProgress;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class ProgressBarTest {
    @Test
    void clearsBarBeforeOtherOutput() {
        StringWriter terminal = new StringWriter();
        try (CommandLog log = CommandLog.open(new PrintWriter(terminal), new Redactor(), LogFormat.TEXT, false)) {
            new ProgressBar(log).render(new RunProgress(12_345, 0, 0, 0, null));
            LoggerFactory.getLogger(ProgressBarTest.class).info("done");
        }
        assertThat(terminal.toString())
                .isEqualTo("\r\033[K[====                ] 12,345 rows read, 0 committed\r\033[Kdone\n");
    }
}
