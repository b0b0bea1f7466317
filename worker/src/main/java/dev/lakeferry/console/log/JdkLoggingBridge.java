package dev.lakeferry.console.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.SimpleFormatter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.spi.LoggingEventBuilder;

/**
 * Forwards the records of {@code java.util.logging}, which the PostgreSQL driver uses, to SLF4J. The JDK instantiates
 * this configuration class on the first use of that API, so other runs do not initialize it.
 */
public final class JdkLoggingBridge {
    public JdkLoggingBridge() throws IOException {
        String configuration = "handlers=" + ForwardingHandler.class.getName();
        LogManager.getLogManager().readConfiguration(new ByteArrayInputStream(configuration.getBytes(ISO_8859_1)));
    }

    /** The handler of the root logger, whose level is {@code INFO}. */
    public static final class ForwardingHandler extends Handler {
        @Override
        public void publish(LogRecord record) {
            Logger logger = LoggerFactory.getLogger(String.valueOf(record.getLoggerName()));
            LoggingEventBuilder event =
                    record.getLevel().intValue() >= Level.WARNING.intValue() ? logger.atWarn() : logger.atInfo();
            event.setCause(record.getThrown()).log(() -> new SimpleFormatter().formatMessage(record));
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    }
}
